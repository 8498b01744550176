# Any image with Python 3.11 or newer, venv, pip and CA certificates will do.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
WORKDIR /src
COPY . .
# pip compiles the bytecode now, which a read-only root file system could not cache later.
RUN python3 -m venv --without-pip /opt/gputriage \
 && python3 -m pip --python /opt/gputriage/bin/python install --no-cache-dir -c constraints.txt .

FROM ${BASE}
LABEL org.opencontainers.image.title="gputriage" \
      org.opencontainers.image.description="Tells whether a GPU pool is stuck or merely full."
COPY --from=build /opt/gputriage /opt/gputriage
ENV PATH=/opt/gputriage/bin:/usr/local/bin:/usr/bin:/bin PYTHONUNBUFFERED=1
# A number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["gputriage"]
CMD ["run", "--listen=:8080"]
