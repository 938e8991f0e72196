version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - forbidigo
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,*testing.B,testing.TB"
        - name: early-return
        - name: error-return
        - name: errorf
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: time-equal
        - name: unreachable-code
        - name: unused-parameter
        - name: var-declaration
        - name: var-naming
    # The simulator runs the actors and the rules, so one seed must give one trace.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Local)$
          msg: time comes from the injected clock
        - pattern: ^context\.With(Timeout|Deadline)
          msg: time comes from the injected clock
        - pattern: \.(RequestFuture|StopFuture|PoisonFuture|NewFuture|SetReceiveTimeout)$
          pkg: protoactor-go
          msg: this reads the real clock
        - pattern: ^actor\.New(OneForOne|AllForOne|ExponentialBackoff|Restarting)Strategy$
          msg: this reads the real clock
    depguard:
      rules:
        deterministic:
          files: ["**/actors/**", "**/internal/rules/**", "!$test"]
          deny:
            - {pkg: math/rand, desc: randomness comes from the environment}
            - {pkg: crypto/rand, desc: randomness comes from the environment}
            - {pkg: hash/maphash, desc: its seeds are random}
            - {pkg: github.com/google/uuid, desc: ids come from the environment}
            - {pkg: github.com/asynkron/protoactor-go/scheduler, desc: it reads the real clock}
            - {pkg: os, desc: I/O goes through the world}
            - {pkg: net/http, desc: I/O goes through the world}
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(actors|internal/rules)/
      - linters: [forbidigo, gocognit]
        path: _test\.go$

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/pippa-runtime/pippa]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
