# Needs POSTGRES_PASSWORD, in the environment or in .env. See docs/operations.md.
name: ruleveil

x-ruleveil: &ruleveil
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data", "kernels:/cache"]
  environment:
    RULEVEIL_DATABASE_URL: postgresql://ruleveil@postgres/ruleveil
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a password for the database}
    RULEVEIL_BROKER_URL: redis://redis:6379/0
    TMPDIR: /data/scratch  # Form uploads wait there, and /tmp is in memory.
    RULEVEIL_ALIVE_FILE: /tmp/alive
    RULEVEIL_CONCURRENCY:
    RULEVEIL_MAX_UPLOAD_MB:
    RULEVEIL_MAX_STORAGE_MB:
    RULEVEIL_MAX_QUEUED_JOBS:
    RULEVEIL_MAX_RUNNING_JOBS:
    RULEVEIL_REQUESTS_PER_MINUTE:
    RULEVEIL_RETENTION_DAYS:
    RULEVEIL_WEBHOOK_HOSTS:
    RULEVEIL_PUBLIC_URL:
    RULEVEIL_BLOB_URL:
    RULEVEIL_S3_ENDPOINT:
    RULEVEIL_S3_REGION:
    RULEVEIL_S3_ACCESS_KEY_ID:
    RULEVEIL_S3_SECRET_ACCESS_KEY:
    RULEVEIL_JOB_SECONDS:
    RULEVEIL_JOB_MEMORY_MB:
    RULEVEIL_PART_CELLS:
    RULEVEIL_MIN_FREE_MB:
    RULEVEIL_SHORT_SECONDS:
    RULEVEIL_DATABASE_SECONDS:
    RULEVEIL_SETTLE_SECONDS:
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-checked: &checked
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 30s

services:
  migrate:
    <<: *ruleveil
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  api:
    <<: *ruleveil
    command: [serve, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *ruleveil
    command: [worker]
    healthcheck:
      <<: *checked
      # The worker touches this file while its queue loop runs.
      test: [CMD-SHELL, "find /tmp/alive -newermt '-30 seconds' | grep -q ."]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: ruleveil
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checked
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ruleveil]

  redis:
    image: redis:7
    restart: unless-stopped
    # Its messages only wake workers, and are sent again if they are lost.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      <<: *checked
      test: [CMD, redis-cli, ping]

volumes:
  data:
  kernels:
  postgres:
