# Debian 12 has the Freeciv and Chromium that the tests use.
FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
# `diambra` cannot share an image with sc2, ray or wandb.
ARG EXTRAS="diplomacy gamedev mcp parquet ray wandb"
ENV UV_PROJECT_ENVIRONMENT=/opt/octathlon UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
# The dependencies come first, so that a change to the source does not fetch them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project $(for extra in $EXTRAS; do echo --extra $extra; done)
COPY . .
RUN uv sync --frozen --no-dev --no-editable --inexact

FROM python:3.11-slim-bookworm
# The three libraries are for DIAMBRA's OpenCV, and socat is for the viewer in docker-compose.yml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends freeciv-server chromium libgl1 libglib2.0-0 libxcb1 socat \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 octathlon \
    && install --directory --owner octathlon /work
COPY --from=build /opt/octathlon /opt/octathlon
# A home that any user id can write to, for those who run this under their own.
ENV PATH=/opt/octathlon/bin:$PATH HOME=/tmp
USER 1000
WORKDIR /work
# So that `docker stop` is Ctrl-C, after which a run waits for the replies in flight.
STOPSIGNAL SIGINT
ENTRYPOINT ["octathlon"]
CMD ["--help"]
