# One image for the web server, the workers and beat. Build it from the repository's root.
ARG REGISTRY=docker.io
FROM ${REGISTRY}/library/python:3.11-slim AS build
ARG PIP_INDEX_URL
RUN python -m venv /opt/hcp
ENV PATH=/opt/hcp/bin:$PATH
WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

FROM ${REGISTRY}/library/python:3.11-slim
RUN useradd --uid 10001 --create-home hcp && install -d -o hcp -m 700 /data /cache
COPY --from=build /opt/hcp /opt/hcp
ENV PATH=/opt/hcp/bin:$PATH HCP_HOME=/data XDG_CACHE_HOME=/cache PYTHONUNBUFFERED=1
USER hcp
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["hcp"]
CMD ["serve", "web", "--host", "0.0.0.0"]
