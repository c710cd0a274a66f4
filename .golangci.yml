version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - errname
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - gosec
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      excludes:
        - G115 # Positions and counts are bounded by the limits on a request.
        - G304 # Reading the files that the user names is the program's job.
        - G703 # So is this: the same, found by following the data.
    lll:
      tab-width: 4
      line-length: 120
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # The tests of what hides secrets are full of made-up ones.
      - {path: _test\.go$, linters: [gosec], text: G101}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofumpt]
