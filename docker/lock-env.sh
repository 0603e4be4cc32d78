#!/bin/sh
# lock-env.sh solves env/jupyter.txt for amd64 and arm64, and writes each package's name, version and build.
set -eu
cd "$(dirname "$0")/env"

for platform in x86_64:linux-64 aarch64:linux-aarch64; do
	solution=$(micromamba create --dry-run --json --yes --name twomode-lock --platform "${platform#*:}" \
		--override-channels --channel conda-forge --file jupyter.txt)
	printf %s "$solution" |
		jq -r '.actions.LINK | sort_by(.name)[] | "\(.name)=\(.version)=\(.build)"' >"jupyter.Linux-${platform%:*}.lock"
done
