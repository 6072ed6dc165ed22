# From the root of the checkout: docker build -f deploy/Dockerfile -t cardhall .
FROM debian:bookworm-slim

# gcc and the C library's headers are for C players.
RUN apt-get update \
 && apt-get install -y --no-install-recommends python3 python3-venv libseccomp2 gcc libc6-dev \
 && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN python3 -m venv /opt/cardhall \
 && /opt/cardhall/bin/pip install --no-cache-dir -c /source/constraints.txt /source

RUN useradd --system --create-home --home-dir /var/lib/cardhall cardhall
USER cardhall
WORKDIR /var/lib/cardhall
ENV PATH=/opt/cardhall/bin:$PATH CARDHALL_DATA=/var/lib/cardhall CARDHALL_HOST=0.0.0.0
EXPOSE 8000
ENTRYPOINT ["cardhall"]
CMD ["serve"]
