# Settings come from .env beside this file. See docs/guides/operations.md.
name: crosstalk

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

services:
  relay:
    <<: *service
    build: .
    init: true
    environment:
      DATABASE_URL: postgres://crosstalk@database/crosstalk
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env to a long random string}
      CROSSTALK_PUBLIC_URL: &url ${CROSSTALK_PUBLIC_URL:-http://127.0.0.1:7117}
      # Caddy alone. Whoever comes through the published port must not be able to claim an address.
      CROSSTALK_TRUSTED_PROXIES: ${CROSSTALK_TRUSTED_PROXIES:-${CROSSTALK_NETWORK:-172.29.117}.2}
      CROSSTALK_METRICS_TOKEN:
      CROSSTALK_RETENTION_DAYS:
      CROSSTALK_SENDS_PER_MINUTE:
      CROSSTALK_STORED_MIB_PER_PERSON:
      CROSSTALK_SOCKETS_PER_PERSON:
      CROSSTALK_GUESTS_PER_ADDRESS:
    ports:
      - ${CROSSTALK_PUBLISH:-127.0.0.1:7117}:7117
    networks: [front, back]
    depends_on:
      database:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s

  database:
    <<: *service
    image: postgres:17.7-alpine
    environment:
      POSTGRES_USER: crosstalk
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    networks: [back]
    healthcheck:
      # Over TCP: on a first start, a temporary server answers on the socket and then stops.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, crosstalk]
      interval: 5s
      start_period: 60s

  caddy:
    <<: *service
    profiles: [tls]
    image: caddy:2.10.2-alpine
    environment:
      CROSSTALK_PUBLIC_URL: *url
      CROSSTALK_UPSTREAM: relay:7117
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      front:
        ipv4_address: ${CROSSTALK_NETWORK:-172.29.117}.2
    depends_on:
      relay:
        condition: service_healthy
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
      interval: 10s

networks:
  front:
    ipam:
      config:
        - subnet: ${CROSSTALK_NETWORK:-172.29.117}.0/24
          gateway: ${CROSSTALK_NETWORK:-172.29.117}.1
          # Leaves out Caddy's address, so that no other container is ever given it.
          ip_range: ${CROSSTALK_NETWORK:-172.29.117}.128/25
  back:
    internal: true

volumes:
  database:
  certificates:
