# See docs/install.md. This folder is each runner's working directory, so its .env, configs and output are used.
#
# Play the GGUF file named in MODEL_FILE:
#   docker compose run --rm model-runner play dominion --players llamacpp:local bot
# Use a Ray cluster:
#   docker compose up -d --scale ray-worker=2 ray-worker
#   docker compose exec ray-head octathlon run --backend ray
# Play the real Street Fighter III. Name your ROM folder in DIAMBRA_ROMS and your account's file in
# DIAMBRA_CREDENTIALS, unless both are in ~/.diambra:
#   docker compose run --rm diambra-runner play streetfight3 --players bot random --set engine=diambra
name: octathlon

x-octathlon: &octathlon
  build: .
  user: ${OCTATHLON_USER:-1000:1000}
  volumes: [".:/work"]
  init: true
  shm_size: 2gb  # Chromium and Ray need more than the default.
  stop_grace_period: 1m

x-ray: &ray
  <<: *octathlon
  profiles: [ray]
  # The nodes share a home, where Ray keeps the cluster's token. Any user id can write to /var/tmp.
  environment: {HOME: /var/tmp}
  volumes: [".:/work", "ray-home:/var/tmp"]

services:
  runner:
    <<: *octathlon
    command: [demo]

  viewer:
    <<: *octathlon
    # The viewer listens on loopback alone, which a published port cannot reach, so socat is its tunnel.
    entrypoint: [sh, -c, 'socat TCP-LISTEN:8643,fork,reuseaddr TCP:127.0.0.1:8642 & exec octathlon "$$@"', sh]
    command: [view, output, --port, "8642"]
    ports: ["127.0.0.1:8642:8643"]
    networks: [viewer]  # It has no password, so it shares a network with nothing.

  model:
    profiles: [model]
    image: ghcr.io/ggml-org/llama.cpp:server
    command: [--model, /model.gguf, --alias, local, --ctx-size, "8192"]
    volumes:
      - {type: bind, source: "${MODEL_FILE:-./model.gguf}", target: /model.gguf, read_only: true}
    ports: ["127.0.0.1:8080:8080"]

  model-runner:
    <<: *octathlon
    profiles: [model]
    network_mode: service:model  # The `llamacpp` provider finds it on localhost.
    depends_on:
      model: {condition: service_healthy}

  ray-head:
    <<: *ray
    entrypoint:
      - sh
      - -c
      - >-
        ray get-auth-token --generate > /dev/null &&
        exec ray start --block --head --port=6379 --include-dashboard=false --disable-usage-stats
    healthcheck: {test: [CMD, sh, -c, "test -s ~/.ray/auth_token"], interval: 2s, retries: 30}

  ray-worker:
    <<: *ray
    entrypoint: [ray, start, --block, "--address=ray-head:6379"]
    depends_on:
      ray-head: {condition: service_healthy}

  diambra:
    profiles: [diambra]
    image: docker.io/diambra/engine:v2.2.4
    volumes:
      - {type: bind, source: "${DIAMBRA_ROMS:-~/.diambra/roms}", target: /opt/diambraArena/roms, read_only: true}
      - {type: bind, source: "${DIAMBRA_CREDENTIALS:-~/.diambra/credentials}", target: /tmp/.diambra/credentials}

  diambra-runner:
    <<: *octathlon
    profiles: [diambra]
    build: {context: ., args: {EXTRAS: diambra}}
    environment: {DIAMBRA_ENVS: "diambra:50051"}
    depends_on: [diambra]

networks:
  viewer:

volumes:
  ray-home:
