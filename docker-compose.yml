# deploy/make-secrets && docker compose up --build --wait --scale grader=4
name: whetstone

x-settings: &settings
  WHETSTONE_METRICS_PORT: 9464
  WHETSTONE_LOG_FORMAT: json

x-inner-settings: &inner-settings
  <<: *settings
  WHETSTONE_SERVICE_TOKEN_FILE: /run/secrets/service-token

x-service: &service
  image: whetstone
  pull_policy: never
  restart: unless-stopped
  stop_grace_period: 45s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  healthcheck:
    # For a shell, since podman splits each word of a CMD list at its spaces.
    test: python -ISc "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:9464/readyz')"
    interval: 10s
    start_period: 5m

x-sandbox: &sandbox
  <<: *service
  command: [serve, sandbox]
  environment:
    <<: *inner-settings
    WHETSTONE_PORT: 50052
    WHETSTONE_RUNTIME_REGISTRY: http://registry:5000
    WHETSTONE_RUNTIME_CACHE: /data/runtimes
    WHETSTONE_SLOTS: 4
  # It holds every slot at its worst, so that no agent can get the container killed.
  mem_limit: 11g
  secrets: [service-token]
  # What nsjail needs to make namespaces and mount /proc. It still gets no capability.
  security_opt:
    - no-new-privileges
    - seccomp=unconfined
    - apparmor=unconfined
    - ${UNMASK_PROC:-systempaths=unconfined}  # podman: UNMASK_PROC=unmask=ALL

x-registry: &registry
  image: registry:2
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

services:
  env:
    <<: *service
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [serve, env]
    environment:
      <<: *inner-settings
      WHETSTONE_PORT: 50051
      WHETSTONE_SANDBOX_ADDRESS: dns:///sandbox:50052
      WHETSTONE_GRADER_ADDRESS: dns:///grader:50053
      WHETSTONE_TOKENS_FILE: /run/secrets/tokens
    env_file: [.whetstone-secrets/database.env]
    secrets: [service-token, tokens]
    ports: ["127.0.0.1:50051:50051"]
    networks: [front, shell, grading, store]
    depends_on:
      postgres: {condition: service_healthy}
      sandbox: {condition: service_started}
      grader: {condition: service_started}

  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *settings
      WHETSTONE_PORT: 8000
      WHETSTONE_ENV_ADDRESS: dns:///env:50051
      WHETSTONE_TOKENS_FILE: /run/secrets/tokens
    secrets: [tokens]
    ports: ["127.0.0.1:8000:8000"]
    networks: [front]
    depends_on: [env]

  sandbox:
    <<: *sandbox
    volumes: ["shell-runtimes:/data"]
    networks: [shell]

  grader:
    <<: *service
    command: [serve, grader]
    environment:
      <<: *inner-settings
      WHETSTONE_PORT: 50053
      WHETSTONE_SANDBOX_ADDRESS: dns:///grader-sandbox:50052
    secrets: [service-token]
    networks: [grading]
    depends_on: [grader-sandbox]

  # Hidden tests run here, never in the container that runs the agent's shell.
  grader-sandbox:
    <<: *sandbox
    volumes: ["grading-runtimes:/data"]
    networks: [grading]

  # The sandboxes pull runtimes from this one, which takes no pushes.
  registry:
    <<: *registry
    restart: unless-stopped
    environment:
      REGISTRY_STORAGE_MAINTENANCE: "{readonly: {enabled: true}, uploadpurging: {enabled: false}}"
    volumes: ["registry:/var/lib/registry:ro"]
    networks: [shell, grading]

  # It asks for no password, so it runs only when named: docker compose up --wait registry-push
  registry-push:
    <<: *registry
    profiles: [push]
    volumes: ["registry:/var/lib/registry"]
    ports: ["127.0.0.1:5001:5000"]
    networks: [push]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: whetstone
      POSTGRES_PASSWORD_FILE: /run/secrets/database-password
    secrets: [database-password]
    volumes: ["episodes:/var/lib/postgresql/data"]
    networks: [store]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=whetstone]
      interval: 5s
      start_period: 5m

networks:
  front:
  push:
  shell: {internal: true}
  grading: {internal: true}
  store: {internal: true}

volumes:
  episodes:
  registry:
  shell-runtimes:
  grading-runtimes:

secrets:
  tokens: {file: .whetstone-secrets/tokens}
  service-token: {file: .whetstone-secrets/service-token}
  database-password: {file: .whetstone-secrets/database-password}
