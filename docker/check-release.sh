#!/bin/sh
# check-release.sh uses twomode as a stranger would, from outside the checkout: the binary and the module
# from a git URL, which holds the last commit, and the binary from a release archive.
set -eu
cd "$(dirname "$0")/.."
checkout=$PWD
module=$(go list -m)
commit=$(git rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Go asks git for the module's public address, and git reads the checkout instead.
export GOPRIVATE="$module" GIT_CONFIG_COUNT=1
export GIT_CONFIG_KEY_0="url.file://$checkout.insteadOf" GIT_CONFIG_VALUE_0="https://$module"

recommends() {
	"$1" recommend dataset:languages --for Peru -n 3 >top.tsv
	cat top.tsv
	[ "$(grep -cw Peru top.tsv)" = 3 ]
}

echo "== go install"
GOBIN=$work/bin go install "$module/cmd/twomode@$commit"
recommends bin/twomode

echo "== The README's example in a new module"
go mod init example
awk '/^```/ && inside { exit } /^package main/ { inside = 1 } inside' "$checkout/README.md" >main.go
go get "$module@$commit"
go build -mod=mod
./example

echo "== The release archive"
"$checkout/docker/dist.sh" dist "$(go env GOOS)/$(go env GOARCH)"
tar -xzf dist/*.tar.gz
recommends ./twomode-*/twomode
grep -q dataset:languages ./twomode-*/NOTICES
