# LEXICON_PASSWORD=... LEXICON_TOKEN=... docker compose up --detach --wait      (see docs/servers/docker.md)
name: lexicon

services:
  db:
    build: .
    restart: unless-stopped
    environment:
      POSTGRES_USER: lexicon
      POSTGRES_DB: lexicon
      POSTGRES_PASSWORD: ${LEXICON_PASSWORD:?Choose a password, and set LEXICON_PASSWORD or put it in .env}
      # For the command inside the container.
      LEXICON_DATABASE_URL: postgresql://lexicon@/lexicon?host=/var/run/postgresql
    command:
      - postgres
      - --shared_buffers=256MB
      - --maintenance_work_mem=512MB
      - --search_path=public,lexicon
      - --random_page_cost=1.1
      - --jit=off
      - --client_connection_check_interval=1s
    # A parallel index build keeps all of maintenance_work_mem here, and Docker's default is 64 MB.
    shm_size: 1gb
    ports:
      - 127.0.0.1:${LEXICON_PORT:-5432}:5432
    volumes:
      - data:/var/lib/postgresql
      - cache:/var/cache/lexicon
    healthcheck:
      # Over TCP: while the schema is being made, the server listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lexicon, --dbname=lexicon]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 60s

  web:
    build: .
    restart: unless-stopped
    depends_on:
      db:
        condition: service_healthy
    entrypoint: [lexicon, serve, --host=0.0.0.0, --port=8000, --allow-host=web]
    environment:
      LEXICON_DATABASE_URL: postgresql://lexicon@db/lexicon
      PGPASSWORD: ${LEXICON_PASSWORD:-}
      LEXICON_TOKEN: ${LEXICON_TOKEN:?Choose a long random token, and set LEXICON_TOKEN or put it in .env}
    ports:
      - 127.0.0.1:${LEXICON_WEB_PORT:-8000}:8000
    volumes:
      - cache:/var/cache/lexicon
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      timeout: 10s
      start_period: 10m  # the first start fits each dictionary
    stop_signal: SIGTERM  # the image's own is PostgreSQL's

volumes:
  data:
  cache:
