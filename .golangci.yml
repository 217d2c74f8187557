version: "2"

run:
  build-tags: [browser, peers, released, soak]

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    forbidigo:
      forbid:
        - {pattern: '^time\.(Now|Since|Until|Sleep|After|AfterFunc|NewTimer|NewTicker|Tick)$', msg: "rules have no clock: take the time as an argument"}
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        rooms-knows-no-door:
          files: ["**/rooms/**"]
          deny:
            - {pkg: whiteboard/cmd, desc: "imports run from cmd to rooms"}
        only-storage-touches-files:
          files: ["**/rooms/**", "!$test"]
          deny:
            - {pkg: os$, desc: "only storage touches the data folder"}
        rules-are-pure:
          files: ["**/rooms/internal/**", "**/rooms/reason/**", "!$test"]
          deny:
            - {pkg: whiteboard/rooms$, desc: "imports run from rooms to its rules"}
            - {pkg: sync, desc: "rules have no locks"}
            - {pkg: context, desc: "rules do not wait"}
            - {pkg: log, desc: "rules do not log"}
        only-format-knows-storage:
          files: ["**/rooms/internal/**", "**/rooms/reason/**", "!**/rooms/internal/format/**", "!$test"]
          deny:
            - {pkg: whiteboard/storage, desc: "rules have no files"}
        sections-is-pure:
          files: ["**/sections/**", "!$test"]
          deny:
            - {pkg: whiteboard/cmd, desc: "imports run from cmd to rooms to sections"}
            - {pkg: whiteboard/rooms, desc: "imports run from rooms to sections"}
            - {pkg: whiteboard/storage, desc: "sections and storage do not know each other"}
            - {pkg: os, desc: "sections has no files"}
            - {pkg: sync, desc: "sections has no locks"}
        storage-knows-no-rooms:
          files: ["**/storage/**"]
          deny:
            - {pkg: whiteboard/cmd, desc: "imports run from cmd to rooms to storage"}
            - {pkg: whiteboard/rooms, desc: "imports run from rooms to storage"}
            - {pkg: whiteboard/sections, desc: "sections and storage do not know each other"}
  exclusions:
    rules:
      - {linters: [forbidigo], path-except: "^(rooms/internal|rooms/reason|sections)/"}
      - {linters: [forbidigo], path: "_test\\.go$"}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
