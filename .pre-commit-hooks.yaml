- id: validatord
  name: validatord
  description: Check MPIJob, Spark and Karpenter manifests
  language: golang
  entry: validatord check
  types_or: [yaml, json]
  # One run, so that a quota in one file meets the jobs in the others.
  require_serial: true
