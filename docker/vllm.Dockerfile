# The full Python image, because vLLM compiles kernels when it starts.
FROM python:3.12
COPY requirements-gpu.txt .
RUN pip install --no-cache-dir -r requirements-gpu.txt \
    && useradd --uid 10002 --create-home vllm \
    && install -d -o vllm /home/vllm/.cache
USER vllm
ENTRYPOINT ["vllm", "serve"]
