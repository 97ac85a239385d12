# PostgreSQL with pgvector, PL/Python and Lexicon. docker-compose.yml builds and runs it.
FROM pgvector/pgvector:0.8.6-pg18-trixie

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates postgresql-plpython3-18 python3-venv \
    && rm -rf /var/lib/apt/lists/*

# PL/Python embeds Debian's Python, so a virtual environment made from it suits both the server and the command.
COPY pyproject.toml README.md LICENSE /usr/src/lexicon/
COPY alembic /usr/src/lexicon/alembic
COPY migrations /usr/src/lexicon/migrations
COPY lexicon /usr/src/lexicon/lexicon
RUN python3 -m venv /opt/lexicon \
    && /opt/lexicon/bin/pip install --no-cache-dir /usr/src/lexicon \
    && ln -s /opt/lexicon/bin/lexicon /usr/local/bin/lexicon \
    && site='import site; print(site.getsitepackages()[0])' \
    && mkdir -p "$(python3 -c "$site")" \
    && /opt/lexicon/bin/python -c "$site" > "$(python3 -c "$site")/lexicon.pth" \
    && python3 -c 'import lexicon.api.dictionary' \
    && echo 'lexicon db upgrade --db "user=$POSTGRES_USER dbname=$POSTGRES_DB host=/var/run/postgresql"' \
        > /docker-entrypoint-initdb.d/lexicon.sh

# Procedures never download, and the package is read-only to them: encoders and compiled kernels go here.
RUN install --directory --owner=postgres --group=postgres /var/cache/lexicon
ENV HF_HOME=/var/cache/lexicon/huggingface NUMBA_CACHE_DIR=/var/cache/lexicon/numba
USER postgres
