# Not the slim image, which has no system certificates for the installer.
FROM node:24-bookworm AS build
WORKDIR /src
COPY . .
RUN node scripts/build.js

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /src/package.json package.json
COPY --from=build /src/dist dist
# On the PATH, so that the join command that the relay prints also works outside the container.
RUN mkdir bin && ln -s ../dist/crosstalk.js bin/crosstalk
ENV PATH=/app/bin:$PATH CROSSTALK_HOST=0.0.0.0 CROSSTALK_PORT=7117
# Without DATABASE_URL, the mail is here.
ENV CROSSTALK_DATA_DIR=/home/node/.local/share/crosstalk-relay
VOLUME /home/node
USER node
EXPOSE 7117
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.CROSSTALK_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["crosstalk"]
CMD ["relay"]
