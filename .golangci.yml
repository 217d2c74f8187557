version: "2"

run:
  build-tags: [peers, released, soak]

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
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

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
