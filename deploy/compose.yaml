name: wozlab

x-wozlab: &wozlab
  # No `image`: services that build one tag side by side fail with "already exists".
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://wozlab:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/wozlab
    REDIS_URL: redis://redis:6379/0
    # Only the proxy can reach the web processes, since no port of theirs is published.
    FORWARDED_ALLOW_IPS: "*"
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  proxy:
    image: caddy:2
    # Caddy would read a slash at the end as a path, and pass on nothing but `/`.
    command:
      - sh
      - -c
      - WOZLAB_URL="$${WOZLAB_URL%/}" exec caddy run --config /etc/caddy/Caddyfile --adapter caddyfile
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      WOZLAB_URL: ${WOZLAB_URL:?set it in deploy/.env}
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    depends_on: [web]

  web:
    <<: *wozlab
    command: serve --host 0.0.0.0 --only web --web-processes ${WEB_PROCESSES:-2}
    ulimits: {nofile: 65536}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  workers:
    <<: *wozlab
    command: serve --only worker-default --only worker-reply --only worker-slow

  beat:
    <<: *wozlab
    command: serve --only beat

  train: &train
    <<: *wozlab
    command: serve --only worker-train
    # The others have 1024. A process's own low priority counts only inside its container.
    cpu_shares: 16

  # In place of `train`: docker compose --profile gpu up --detach --scale train=0
  train-gpu:
    <<: *train
    profiles: [gpu]
    build: {context: .., dockerfile: deploy/Dockerfile, args: {TORCH_INDEX: "https://pypi.org/simple"}}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: -c max_connections=200
    environment:
      POSTGRES_USER: wozlab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wozlab]
      interval: 3s

  # It keeps nothing: whatever it carries is also a row, which is announced or queued again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes: {data: {}, database: {}, certificates: {}}
