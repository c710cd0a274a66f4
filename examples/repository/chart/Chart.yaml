apiVersion: v2
name: migrate
version: 1.4.0
