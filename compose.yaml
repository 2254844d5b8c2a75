# This file has not been run. See docs/deployment.md.
services:
  gateway:
    build: .
    image: toolkiln
    env_file: .env
    environment:
      MCP_HOST: 0.0.0.0
      PORT: "8080"
      MCP_RATE_LIMIT_URL: redis://redis:6379
    ports:
      # Without the address, Docker would publish on every interface, past the host's firewall.
      - "127.0.0.1:8080:8080"
    depends_on: [redis]
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 70s
    restart: unless-stopped

  redis:
    image: redis:7-alpine
    command: ["redis-server", "--save", ""]
    restart: unless-stopped
