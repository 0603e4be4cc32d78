# JupyterLab with the Go kernel, papermill and twomode, for amd64, arm64 and Binder. See docs/batch.md.

ARG BASE=docker.io/library/debian:12.11-slim
ARG GO_IMAGE=docker.io/library/golang:1.26.8-bookworm
ARG MICROMAMBA_IMAGE=docker.io/mambaorg/micromamba:2.9.0

FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${GO_IMAGE} AS build
ARG NB_USER=jovyan
ENV PATH=/opt/jupyter/bin:/usr/local/go/bin:$PATH CGO_ENABLED=0 GOTOOLCHAIN=local
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY docker/env /setup/env
COPY docker/install-env.sh /setup/
RUN /setup/install-env.sh jupyter /opt/jupyter \
 && GOBIN=/opt/jupyter/bin xargs -n 1 go install -ldflags=-s </setup/env/go-tools.txt

# The build cache is keyed by path, so it is warmed where the checkout will stand.
COPY . /home/${NB_USER}
WORKDIR /home/${NB_USER}
RUN docker/install-kernel.sh /opt/jupyter
ENV GOPATH=/opt/go GOCACHE=/opt/go/cache
RUN docker/finish-image.sh

FROM ${BASE}
ARG NB_USER=jovyan
ARG NB_UID=1000
ENV PATH=/opt/jupyter/bin:/usr/local/go/bin:$PATH CGO_ENABLED=0 GOTOOLCHAIN=local \
    GOPATH=/opt/go GOCACHE=/opt/go/cache \
    USER=${NB_USER} HOME=/home/${NB_USER} SHELL=/bin/bash LANG=C.UTF-8
RUN useradd --uid "${NB_UID}" --user-group --no-create-home --shell /bin/bash "${NB_USER}"
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/go /usr/local/go
COPY --from=build /opt/jupyter /opt/jupyter
COPY --from=build --chown=${NB_USER}:${NB_USER} /opt/go /opt/go
COPY --from=build --chown=${NB_USER}:${NB_USER} ${HOME} ${HOME}
USER ${NB_UID}
WORKDIR ${HOME}
EXPOSE 8888
CMD ["jupyter", "lab", "--ip=0.0.0.0", "--no-browser", "--LabApp.default_url=/lab/tree/work/analyze.ipynb"]
