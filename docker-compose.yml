# Belay's cluster topology; see docs/operations.md. This file passes `docker compose config`, but the image has not been built or run.
#
#   printf 'BELAY_ADMIN_KEY=%s\nPOSTGRES_PASSWORD=%s\n' "$(openssl rand -hex 24)" "$(openssl rand -hex 24)" >> .env
#   docker compose up --build --scale worker=3
#
# belay.yaml and its workflows go in ./project, or the folder that BELAY_PROJECT names. The variables that they refer
# to, such as model keys, go in .env too. So does BELAY_ENCRYPTION_KEY, which OAuth needs: openssl rand -hex 32
name: belay

x-belay: &belay
  build: .
  user: node
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Reaps the children of MCP servers that run as commands.
  init: true
  restart: unless-stopped
  # Longer than the 30 s for which a worker drains its calls, so that a deploy leaves no unknown outcomes.
  stop_grace_period: 45s
  healthcheck:
    test:
      [
        CMD,
        node,
        -e,
        "fetch(`http://127.0.0.1:$${process.env.BELAY_PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))",
      ]
    interval: 10s
    timeout: 5s
    start_period: 30s
  env_file:
    - { path: .env, required: false }
  environment:
    DATABASE_URL: postgresql://belay:${POSTGRES_PASSWORD:?set it in .env, to letters and digits only}@postgres:5432/belay
    REDIS_URL: redis://redis:6379
    BELAY_ADMIN_KEY: ${BELAY_ADMIN_KEY:?set it in .env, to at least 16 characters}
    BELAY_PUBLIC_URL: ${BELAY_PUBLIC_URL:-http://127.0.0.1:7340}
    BELAY_HOST: 0.0.0.0
    # With a port, workers and schedulers answer /readyz and /metrics too.
    BELAY_PORT: "7340"
  volumes:
    - ${BELAY_PROJECT:-./project}:/project
    - workspace:/project/workspace
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  gateway:
    <<: *belay
    command: [gateway]
    ports: ["127.0.0.1:7340:7340"]

  # Route /a2a and /.well-known/agent*.json from BELAY_PUBLIC_URL to this port.
  agent:
    <<: *belay
    command: [agent]
    ports: ["127.0.0.1:7341:7340"]

  scheduler:
    <<: *belay
    command: [scheduler]

  worker:
    <<: *belay
    command: [worker]

  postgres:
    image: postgres:18
    user: postgres
    restart: unless-stopped
    stop_grace_period: 45s
    command: [postgres, -c, max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_USER: belay
      POSTGRES_DB: belay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, to letters and digits only}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, which the image's temporary first-start server does not open.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=belay]
      interval: 5s
      start_period: 60s

  # Nothing is saved: Postgres alone is the truth, and Belay refills an empty Redis from it.
  redis:
    image: redis:8
    user: redis
    restart: unless-stopped
    command: [redis-server, --maxmemory-policy, noeviction, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  postgres:
  workspace:
