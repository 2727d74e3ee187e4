FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN uv venv /opt/hcad \
    && uv pip install --python /opt/hcad --compile-bytecode --constraint deploy/constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --system --uid 10001 hcad
COPY --from=build /opt/hcad /opt/hcad
ENV PATH=/opt/hcad/bin:$PATH PYTHONUNBUFFERED=1 HCAD_DATA_DIR=/data
# Used only by a container that is run alone, on SQLite. Under Compose everything is in PostgreSQL.
RUN install -d -o hcad -m 700 /data
# Compose's volume for backups takes its owner from this folder.
RUN install -d -o hcad -m 700 /backups
USER 10001
EXPOSE 8000
CMD ["hcad-screen", "serve", "--host", "0.0.0.0"]
