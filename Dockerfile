FROM python:3.11-slim-bookworm

# The fonts are for PDFs in Chinese. tini collects the processes that a killed worker leaves.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-cjk make tini \
    && rm -r /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home --home-dir /var/lib/deepthink deepthink

# Add "local" for the embedded model and the nli judge.
ARG EXTRAS=postgres,ocr
WORKDIR /opt/deepthink
COPY . .
RUN PIP_NO_CACHE_DIR=1 UV_NO_CACHE=1 make install EXTRAS="$EXTRAS"

ENV PATH=/opt/deepthink/.venv/bin:$PATH DEEPTHINK_LOG=stderr
USER deepthink
WORKDIR /var/lib/deepthink
EXPOSE 8000
ENTRYPOINT ["tini", "--", "deepthink"]
CMD ["serve", "--host", "0.0.0.0"]
