# One image for every app of a cluster; see docker-compose.yml. It has not been built or run.
FROM node:24-bookworm AS build
WORKDIR /opt/belay
COPY . .
RUN npm run build
# Installing afresh leaves only what the command needs at run time.
RUN rm -rf .turbo node_modules apps/*/node_modules packages/*/node_modules bench/node_modules e2e/node_modules \
  && npx --yes "$(node -p "require('./package.json').packageManager")" \
    install --frozen-lockfile --prod --filter belay

FROM node:24-bookworm-slim
COPY --from=build /opt/belay /opt/belay
RUN ln -s /opt/belay/bin/belay.mjs /usr/local/bin/belay \
  && install -d -o node -g node /project/workspace
ENV NODE_ENV=production BELAY_HOME=/home/node/.belay BELAY_HOST=0.0.0.0 BELAY_PORT=7340
USER node
WORKDIR /project
EXPOSE 7340
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.BELAY_PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["belay"]
CMD ["gateway"]
