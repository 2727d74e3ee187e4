# A district installation. Settings come from .env: see docs/deployment.md.
x-app: &app
  build: .
  init: true
  read_only: true
  # It is memory. A web process may spool about 1.5 GB of uploads and downloads at worst.
  tmpfs: ["/tmp:size=2g,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  env_file: [.env]
  environment:
    HCAD_SECRET_KEY: ${HCAD_SECRET_KEY:?Set HCAD_SECRET_KEY in .env}
    HCAD_SITE_URL: ${HCAD_SITE_URL:?Set HCAD_SITE_URL in .env}
    HCAD_PROXIES: ${HCAD_PROXIES:-1}
    DATABASE_URL: postgres://hcad:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/hcad
    CELERY_BROKER_URL: redis://redis:6379/0
    HCAD_BACKUP_DIR: /backups
    # Docker keeps containers and volumes on one disk, unless it is told otherwise.
    HCAD_DATABASE_DISK: ${HCAD_DATABASE_DISK:-/}
  networks: [front, back]
  depends_on:
    migrate: {condition: service_completed_successfully}
    # Teachers can work without Redis, so nothing waits for it to be healthy.
    redis: {condition: service_started}

x-alive-file: &alive-file
  test: [CMD-SHELL, find /tmp/alive -mmin -2 | grep -q .]
  interval: 30s
  start_period: 60s

services:
  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    environment:
      HCAD_SITE_URL: ${HCAD_SITE_URL:?Set HCAD_SITE_URL in .env}
    ports: ["80:80", "443:443"]
    volumes: ["./deploy:/etc/caddy:ro", "certificates:/data"]
    networks: [front]
    depends_on:
      web: {condition: service_healthy}

  web:
    <<: *app
    command: [hcad-screen, serve, --host, 0.0.0.0, --port, "8000"]
    deploy:
      replicas: ${WEB_PROCESSES:-2}
    healthcheck:
      # With no proxy, whatever HTTP_PROXY says.
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *app
    command: [hcad-screen, worker, --alive-file, /tmp/alive]
    deploy:
      replicas: ${WORKER_PROCESSES:-1}
    healthcheck: *alive-file
    # The web containers have no way to the backups.
    volumes: ["backups:/backups"]
    stop_grace_period: 60s
    # Teachers come before training. The worker's own low priority counts only inside its container.
    cpu_shares: 128

  scheduler:
    <<: *app
    command: [hcad-screen, scheduler, --alive-file, /tmp/alive]
    healthcheck: *alive-file

  migrate:
    <<: *app
    command: [hcad-screen, migrate, --no-input]
    volumes: ["backups:/backups"]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    command:
      - postgres
      - --max_connections=200
      - --shared_buffers=512MB
      # By default the log repeats a failed statement and the row that it refused.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: hcad
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    shm_size: 256mb
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [back]
    healthcheck:
      # Over TCP, because the image first runs a temporary server on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hcad]
      interval: 5s
      retries: 12

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Nothing needs saving: a message only points at a row in PostgreSQL, and is sent again if it is lost.
    command: [redis-server, --save, ""]
    networks: [back]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 15s

networks:
  front:
  back:
    internal: true

volumes:
  database:
  backups:
  certificates:
