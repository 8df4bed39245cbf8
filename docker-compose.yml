# docs/deploying.md says what to put in .env, and what stands in front of this.
name: barsorbots

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  cap_drop: [ALL]
  volumes: ["data:/data"]
  # Anything else in it, such as an endpoint's key, reaches the processes too.
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgres://barsorbots:${POSTGRES_PASSWORD:?Set it in .env}@postgres/barsorbots
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis
    BARSORBOTS_SECRET_KEY: ${BARSORBOTS_SECRET_KEY:?Set it in .env}
    BARSORBOTS_URL: ${BARSORBOTS_URL:-}
    BARSORBOTS_METRICS_TOKEN: ${BARSORBOTS_METRICS_TOKEN:-}
    # The host's proxy arrives from the gateway of Docker's network, and nothing else can reach the ports.
    BARSORBOTS_PROXIES: ${BARSORBOTS_PROXIES:-172.16.0.0/12,192.168.0.0/16}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-web: &web
  <<: *app
  command: [serve, --host, 0.0.0.0, --port, "8000", --no-worker]
  ulimits: { nofile: 65536 }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
    interval: 10s
    start_period: 60s

x-background: &background
  <<: *app
  healthcheck:
    test: [CMD-SHELL, "find /tmp/alive -mmin -1 | grep -q ."]
    interval: 30s
    start_period: 60s

services:
  web:
    <<: *web
    ports: ["127.0.0.1:8000:8000"]

  web-2:
    <<: *web
    ports: ["127.0.0.1:8001:8000"]

  worker:
    <<: *background
    command: [worker, --alive-file, /tmp/alive]
    cpu_shares: 128 # players come first

  gpu-worker:
    <<: *background
    profiles: [gpu]
    build:
      context: .
      args: { TORCH_INDEX: "https://pypi.org/simple" }
    command: [worker, --alive-file, /tmp/alive, --queues, lstm, hf]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  scheduler:
    <<: *background
    command: [scheduler, --alive-file, /tmp/alive]

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: barsorbots
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, barsorbots]
      interval: 5s

  # It holds nothing that the database cannot give again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  data:
  postgres:
