# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim

# On CUDA, torch compiles some kernels of a training step when it first meets them.
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev && rm -rf /var/lib/apt/lists/*

# PyPI's torch is the CUDA build, of several GB. The GPU worker is built with TORCH_INDEX=https://pypi.org/simple.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" "$(grep '^torch==' requirements.txt)"
COPY . .
RUN pip install --no-cache-dir --constraint requirements.txt '.[models,voice]' \
    && useradd --create-home wozlab && install --directory --owner wozlab /data

USER wozlab
WORKDIR /data
ENV WOZLAB_HOME=/data HF_HOME=/data/models PYTHONUNBUFFERED=1
ENTRYPOINT ["wozlab"]
CMD ["serve", "--host", "0.0.0.0"]
