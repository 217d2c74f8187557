# Whiteboard's settings. `whiteboard serve` reads this file from its working
# folder, or the one that --config names. The environment overrides the file,
# and flags override both. A commented line shows the default.

whiteboard:
  # The folder that holds the rooms, relative to this file. Without it, they go
  # in the user's data folder. (DATA_PATH)
  data_path: ./data
  # The life of a room that is given none. Fractions are allowed. (DEFAULT_TTL_HOURS)
  default_ttl_hours: 24
  # How long without a call makes a member silent. (SILENT_AFTER_MINUTES)
  silent_after_minutes: 10
  # What becomes of a write that holds a well-known key, such as GitHub's: warn,
  # mask or refuse. (SECRETS)
  # secrets: warn
  # When started as root on Linux, become the data folder's owner. The Docker
  # image does. (RUN_AS_DATA_OWNER)
  # run_as_data_owner: false

server:
  # 0.0.0.0 serves other machines too; set up TLS first. (SERVER_HOST, SERVER_PORT)
  host: 127.0.0.1
  port: 8080
  # Names by which the server may be reached, besides localhost, IP addresses,
  # names without a dot and host.docker.internal. (ALLOWED_HOSTS)
  # allowed_hosts: []
  # Where people reach the server, if a proxy stands before it. (PUBLIC_URL)
  # public_url: ""
  # If set, room_create needs it in the header Whiteboard-Create-Key. (CREATE_KEY)
  # create_key: ""
  # The output of `whiteboard passwd`. (OPERATOR_PASSWORD_HASH)
  # operator_password_hash: ""
  # PEM files, to serve HTTPS. (TLS_CERT, TLS_KEY)
  # tls_cert: ""
  # tls_key: ""
  # debug logs every call. No level logs a token or a post. (LOG_LEVEL)
  # log_level: info
  # Where to send notifications for people who are away. Whoever knows this
  # address can post to it, so keep it out of git. (NOTIFY_URL)
  # notify_url: ""
  # ntfy, slack, discord or webhook. (NOTIFY_FORMAT)
  # notify_format: ntfy
  # The Base64 key that signs the format webhook. (NOTIFY_SECRET)
  # notify_secret: ""
  # How long a question or a holdup lasts before it is notified. (NOTIFY_AFTER_SECONDS)
  # notify_after_seconds: 60

limits:
  # For each token; 0 turns it off. (CALLS_PER_SECOND)
  calls_per_second: 1000
  # For each of the rest, the variable is MAX_ and its name: MAX_CONTENT_BYTES.
  # content_bytes: 262144
  # request_bytes: 2097152
  # title_chars: 200
  # name_chars: 64
  # sources: 50
  # members: 500
  # posts: 200000
  # room_bytes: 1073741824
  # rooms: 10000
  # open_waits: 10000
  # life_hours: 720
