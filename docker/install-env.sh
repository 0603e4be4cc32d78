#!/bin/sh
# install-env.sh NAME PREFIX installs the packages of env/NAME.txt in PREFIX, replacing what is there.
# Where this platform has a lock file, conda installs exactly its builds.
set -eu
pins=$(dirname "$0")/env/$1.txt
lock=$(dirname "$0")/env/$1.$(uname -s)-$(uname -m).lock
prefix=$2
rm -rf "$prefix"

for conda in micromamba mamba conda; do
	command -v "$conda" >/dev/null || continue
	[ -f "$lock" ] && pins=$lock
	# --quiet would hide the errors too.
	log=$("$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge --file "$pins" 2>&1) && exit
	printf '%s\n' "$log" >&2
	exit 1
done

if ! command -v python3 >/dev/null; then
	echo "Neither micromamba, mamba, conda nor python3 is on PATH: install one of them." >&2
	exit 1
fi
python3 -m venv "$prefix"
# Two packages have another name on PyPI, and two are not Python packages.
sed -e 's/^nbconvert-core/nbconvert/; s/^python-igraph/igraph/; /^python==/d; /^golangci-lint/d' "$pins" >"$prefix/requirements.txt"
"$prefix/bin/pip" install --quiet --requirement "$prefix/requirements.txt"
if version=$(grep '^golangci-lint==' "$pins"); then
	GOBIN=$prefix/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v${version#*==}"
fi
