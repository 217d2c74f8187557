services:
  whiteboard:
    build: .
    image: whiteboard
    # Build at each `up`, or after a `git pull` the old image would go on running.
    pull_policy: build
    restart: unless-stopped
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - ./data:/data:z
    environment:
      # Passed on if set, in the shell or in .env. See docs/configuration.md.
      DEFAULT_TTL_HOURS:
      SILENT_AFTER_MINUTES:
      SECRETS:
      ALLOWED_HOSTS:
      PUBLIC_URL:
      CREATE_KEY:
      OPERATOR_PASSWORD_HASH:
      CALLS_PER_SECOND:
      LOG_LEVEL:
      NOTIFY_URL:
      NOTIFY_FORMAT:
      NOTIFY_SECRET:
      NOTIFY_AFTER_SECONDS:
    read_only: true
    cap_drop: [ALL]
    # To become the owner of ./data, and to hand it to another user if that is root.
    cap_add: [SETUID, SETGID, CHOWN]
    security_opt: ["no-new-privileges:true"]
