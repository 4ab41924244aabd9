# Secrets have no defaults: put them in docker/.env. docs/operations.md has the steps.
name: hcp

x-hcp: &hcp
  image: hcp
  pull_policy: never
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
    # Only this service builds the image. Several builds of one tag would collide.
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        REGISTRY: ${DOCKER_REGISTRY:-docker.io}
        PIP_INDEX_URL:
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
    # Set it to 0 beside models-cuda, so that every verdict is made in the same precision.
    scale: ${CPU_WORKERS:-1}

  reading:
    <<: *hcp
    command: [serve, reading]

  generation:
    <<: *hcp
    command: [serve, generation]

  proving:
    <<: *hcp
    command: [serve, proving]

  deliveries:
    <<: *hcp
    command: [serve, deliveries]

  beat:
    <<: *hcp
    command: [serve, beat]

  postgres:
    image: ${DOCKER_REGISTRY:-docker.io}/pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: hcp
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    command:
      - postgres
      - --max_connections=200
      - --shared_buffers=256MB
      # A failed statement, and an error's detail, would put documents' text in the log.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    shm_size: 1gb
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hcp]
      interval: 2s
      retries: 60
    restart: unless-stopped

  redis:
    image: ${DOCKER_REGISTRY:-docker.io}/library/redis:8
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
    # The makers' image has the CUDA compiler, which vLLM needs when it starts.
    image: ${DOCKER_REGISTRY:-docker.io}/vllm/vllm-openai:v0.33.0
    environment:
      VLLM_API_KEY: ${HCP_LLM_KEY:-}
      VLLM_NO_USAGE_STATS: "1"
      DO_NOT_TRACK: "1"
      HF_HUB_DISABLE_TELEMETRY: "1"
      # Passed on only if docker/.env sets them.
      HF_ENDPOINT:
      HF_HUB_DISABLE_XET:
      HF_HUB_OFFLINE:
    # For a 24 GB card: 5.7 GiB of 4-bit weights and 4.5 GiB of context, with room left for models-cuda.
    command:
      - ${HCP_LLM_MODEL:-Qwen/Qwen3-8B-AWQ}
      - --max-model-len=${GPU_CONTEXT:-32768}
      - --gpu-memory-utilization=${GPU_SHARE:-0.7}
      - --reasoning-parser=qwen3
      - --structured-outputs-config.backend=guidance
    ipc: host
    volumes:
      - vllm:/root/.cache
    deploy: *gpu
    restart: unless-stopped

volumes:
  cache:
  data:
  postgres:
  vllm:
