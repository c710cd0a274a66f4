- id: validatord
  name: validatord
  description: Check Kubernetes manifests that run pods or provision nodes
  language: golang
  entry: validatord check --as-folder
  types_or: [yaml, json]
  # One run, so that a quota in one file meets the jobs in the others.
  require_serial: true
