# See docs/guides/deploying.md. Settings go in .env, beside this file.
name: cardhall

x-part: &part
  build: {context: .., dockerfile: deploy/Dockerfile}
  env_file: .env
  environment:
    CARDHALL_DATABASE_URL: postgresql://cardhall:${POSTGRES_PASSWORD:?set it in .env}@database/cardhall
    CARDHALL_BROKER_URL: redis://broker:6379/0
    CARDHALL_SECRET_KEY: ${CARDHALL_SECRET_KEY:?set it in .env}
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_started}
  restart: unless-stopped
  init: true
  # The sandbox needs no privilege.
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  site:
    <<: *part
    command: [api]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s

  scheduler:
    <<: *part
    command: [scheduler]

  worker:
    <<: *part
    command: [worker]

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: cardhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    command: [postgres, -c, max_connections=300]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, cardhall]
      interval: 5s
    restart: unless-stopped

  broker:
    image: redis:7
    command: [redis-server, --save, ""] # The database is the truth, so nothing need be kept.
    restart: unless-stopped

volumes:
  database:
