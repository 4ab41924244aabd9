# Secrets have no defaults: put them in docker/.env. docs/operations.md has the steps.
name: hcp

x-hcp: &hcp
  image: hcp
  build:
    context: ..
    dockerfile: docker/Dockerfile
  env_file: .env
  environment:
    HCP_SECRET_KEY: ${HCP_SECRET_KEY:?set it in docker/.env}
    DATABASE_URL: postgres://hcp:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres/hcp
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in docker/.env}@redis/0
  volumes:
    - data:/data
    - cache:/cache
  depends_on:
    setup:
      condition: service_completed_successfully
  restart: unless-stopped

services:
  setup:
    <<: *hcp
    command: [setup]
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started
    restart: "no"

  web:
    <<: *hcp
    command: [serve, web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000

  models:
    <<: *hcp
    command: [serve, models]

  reading:
    <<: *hcp
    command: [serve, reading]

  generation:
    <<: *hcp
    command: [serve, generation]

  deliveries:
    <<: *hcp
    command: [serve, deliveries]

  beat:
    <<: *hcp
    command: [serve, beat]

  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: hcp
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    command: [postgres, -c, max_connections=200, -c, shared_buffers=256MB, -c, log_min_error_statement=panic]
    shm_size: 1gb
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hcp]
      interval: 2s
      retries: 60
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in docker/.env}"]
    restart: unless-stopped

  models-cuda:
    <<: *hcp
    profiles: [gpu]
    command: [serve, models]
    deploy: &gpu
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]

  # Its port is not published: vLLM's key leaves some of its routes open.
  vllm:
    profiles: [gpu]
    build:
      context: .
      dockerfile: vllm.Dockerfile
    environment:
      VLLM_API_KEY: ${HCP_LLM_KEY:-}
    command:
      - ${HCP_LLM_MODEL:-Qwen/Qwen3-8B}
      - --max-model-len=32768
      - --gpu-memory-utilization=0.8
      - --reasoning-parser=qwen3
      - --structured-outputs-config.backend=guidance
    ipc: host
    volumes:
      - vllm:/home/vllm/.cache
    deploy: *gpu
    restart: unless-stopped

volumes:
  cache:
  data:
  postgres:
  vllm:
