# Stands in for the postgres image, with Debian's server and the settings that we use.
FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends postgresql \
    && ln -s /usr/lib/postgresql/*/bin/initdb /usr/lib/postgresql/*/bin/postgres /usr/local/bin \
    && install --directory --owner postgres --mode 700 /var/lib/postgresql/data
ENV PGDATA=/var/lib/postgresql/data
USER postgres
STOPSIGNAL SIGINT
CMD set -e; if [ ! -f $PGDATA/PG_VERSION ]; then \
        initdb --encoding=UTF8 --auth-local=trust --auth-host=scram-sha-256 --username=$POSTGRES_USER --pwfile=$POSTGRES_PASSWORD_FILE; \
        echo 'host all all all scram-sha-256' >> $PGDATA/pg_hba.conf; \
        echo "CREATE DATABASE $POSTGRES_USER" | postgres --single postgres; \
    fi; exec postgres -h '*'
