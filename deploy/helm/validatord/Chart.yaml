apiVersion: v2
name: validatord
description: Says whether a workload will be accepted, and whether it will then run
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.29.0-0"
