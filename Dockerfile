FROM python:3.11-slim

# The default has no GPU libraries, which take several gigabytes. The gpu profile sets it to PyPI.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV BARSORBOTS_DATA=/data PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore

WORKDIR /source
COPY requirements.txt .
RUN pip install --index-url "$TORCH_INDEX" "$(grep '^torch==' requirements.txt)"
COPY . .
RUN pip install --constraint requirements.txt '.[huggingface]' \
    && useradd --create-home --uid 1000 barsorbots \
    && install -d -o barsorbots -m 700 /data

USER barsorbots
WORKDIR /data
VOLUME /data
ENTRYPOINT ["barsorbots"]
CMD ["serve", "--host", "0.0.0.0"]
