# docs/operations.md says what goes into .env.
x-hotplate: &hotplate
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    HOTPLATE_SECRET_KEY: ${HOTPLATE_SECRET_KEY:?}
    HOTPLATE_ENCRYPTION_KEY: ${HOTPLATE_ENCRYPTION_KEY:?}
    HOTPLATE_DATABASE_URL: postgres://hotplate:${POSTGRES_PASSWORD:?}@database/hotplate
    HOTPLATE_BROKER_URL: redis://broker
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_started}

services:
  web:
    <<: *hotplate
    command: hotplate serve --host 0.0.0.0 --no-worker
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/healthz')"]
  worker:
    <<: *hotplate
    command: hotplate worker
    deploy: {replicas: 2}
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: hotplate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, localhost, -U, hotplate]
      interval: 2s
      retries: 30
  broker:
    image: redis:7
    restart: unless-stopped

volumes:
  database:
