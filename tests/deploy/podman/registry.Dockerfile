# Stands in for the registry image, with Debian's server and that image's settings.
FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends docker-registry \
    && echo '{version: 0.1, http: {addr: ":5000"}, storage: {filesystem: {rootdirectory: /var/lib/registry}}}' \
        > /etc/registry.yml
CMD ["docker-registry", "serve", "/etc/registry.yml"]
