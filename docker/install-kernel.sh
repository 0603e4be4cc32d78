#!/bin/sh
# install-kernel.sh PREFIX adds the Go kernel and the papermill plug-in to the Jupyter in PREFIX.
set -eu
prefix=$1
cd "$(dirname "$0")/.."

GOBIN=$prefix/bin go install github.com/janpfeifer/gonb
"$prefix/bin/python" -m pip install --quiet --no-index --no-deps --no-build-isolation --root-user-action ignore --editable ./docker
"$prefix/bin/python" -m twomode_batch.kernelspec
