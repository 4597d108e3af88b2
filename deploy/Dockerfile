# Build from the repository's root: docker build -f deploy/Dockerfile -t whetstone .
# BASE is any Debian or Ubuntu whose python3 is 3.11 or newer.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS dependencies
# Jails see /usr/bin, so whatever is installed here is also the agent's.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git python3 python3-venv tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/whetstone \
    && useradd --uid 10001 --user-group --home-dir /data whetstone \
    && install --directory --owner whetstone --group whetstone /data
ENV PATH=/opt/whetstone/bin:$PATH
COPY pyproject.toml constraints.txt /tmp/project/
# A project without its code brings in the dependencies alone, so that edits reuse this layer.
RUN touch /tmp/project/README.md \
    && pip install --no-cache-dir --constraint /tmp/project/constraints.txt '/tmp/project[server]' \
    && pip uninstall --yes whetstone-rl \
    && rm -r /tmp/project

FROM dependencies AS project
COPY . /tmp/project
RUN pip install --no-cache-dir --no-deps --prefix /installed /tmp/project \
    && chmod -R a+rX /installed

FROM dependencies
COPY --from=project /installed /opt/whetstone
ENV WHETSTONE_HOST=0.0.0.0
USER 10001:10001
WORKDIR /data
EXPOSE 50051 8000
ENTRYPOINT ["whetstone"]
CMD ["serve"]
