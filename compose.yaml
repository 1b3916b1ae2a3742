# docs/deployment.md describes this. Put POSTGRES_PASSWORD and any of Deepthink's variables in .env.
name: deepthink

x-deepthink: &deepthink
  build:
    context: .
    args:
      EXTRAS: ${EXTRAS:-postgres,ocr}
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://deepthink:${POSTGRES_PASSWORD:?Set it in .env}@postgres/deepthink
    REDIS_URL: redis://redis
    # Not taken from the shell, where this variable says what Ollama listens on, such as 0.0.0.0.
    OLLAMA_HOST: http://host.docker.internal:11434
  extra_hosts:
    - host.docker.internal:host-gateway # on Linux, Docker does not define this name by itself
  volumes:
    - state:/var/lib/deepthink # backups, config.json and downloaded models
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *deepthink
    command: serve --host 0.0.0.0 --no-workers
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *deepthink
    command: worker

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: deepthink
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, deepthink]
      interval: 3s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds nothing that is worth keeping

volumes:
  database:
  state:
