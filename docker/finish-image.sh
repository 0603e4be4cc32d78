#!/bin/sh
# The last step of the Dockerfile's build stage: install twomode, warm Go's caches, and drop what is never read.
set -eu

go build ./gonbutil/... ./notebooks/... ./pkg/...
GOBIN=/opt/jupyter/bin go install -ldflags=-s ./cmd/twomode
# A cell is built in a workspace, which reads go.mod files that the checkout alone does not.
twomode-batch run notebooks/analyze.ipynb -o /tmp/warm

# Go deletes cache entries unused for five days, which is all of them once the image is that old.
find "$GOCACHE" -type f -exec touch -d 2100-01-01 {} +

find "$GOPATH/pkg/mod/cache" -name '*.zip' -delete
find "$GOPATH/pkg/mod" /usr/local/go/src -type d -name testdata -prune -exec rm -rf {} +
rm -rf "$GOPATH"/pkg/mod/github.com/janpfeifer/gonb@*/docs
rm -rf /usr/local/go/api /usr/local/go/doc /usr/local/go/test /usr/local/go/src/cmd /opt/jupyter/include
find /opt/jupyter \( -name '*.js.map' -o -name '*.a' \) -delete

# JupyterLab opens a copy, so that what it saves does not change what papermill runs.
mkdir work
cp notebooks/analyze.ipynb work/

# Mount points, so that the user owns them; and caches that `docker run --user` can add to.
mkdir -p data .cache/twomode
find "$GOPATH" -type d -exec chmod a+rwx {} +
