version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocritic:
      disabled-checks:
        - appendAssign # buffers are appended to in a local variable
        - captLocal # N and M are the papers' names
    modernize:
      disable:
        - slicesbackward # a closure call in a hot loop
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - path: kernel/gen/
        text: dot-imports # avo is meant to read as assembly
    presets:
      - std-error-handling # Close, Flush, os.Remove and printing

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
