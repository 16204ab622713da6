# NOT RUN: this image has never been built, as no Docker was at hand. See docs/deploying.md.
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY . .
# `npm ci` builds Errand too.
RUN npm ci --include=dev --no-audit --no-fund && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
# git is for the git server. tini passes signals on, and reaps what MCP servers leave behind.
# The fonts are for PDFs and charts in scripts that Errand's own lack.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git tini \
    fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /app /app
RUN chmod +x /app/bin/errand.js \
  && ln -s /app/bin/errand.js /usr/local/bin/errand \
  && install -d -o node -g node /data /config
USER node
# errand.yaml is read from here.
WORKDIR /config
ENV NODE_ENV=production ERRAND_HOME=/data HOST=0.0.0.0 PORT=3000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "errand"]
CMD ["start"]
