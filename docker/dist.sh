#!/bin/sh
# dist.sh FOLDER [OS/ARCH…] builds the release archives and their checksums in FOLDER.
set -eu
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
cd "$(dirname "$0")/.."
version=$(git describe --tags --always --dirty)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# notices prints the licence of Go, and of every module and data set in the binary.
notices() {
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/twomode |
		{ cat && echo "Go $(go env GOROOT)" && echo "dataset:languages pkg/dataset/languages"; } | sort -u |
		while read -r name source; do
			find "$source" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) \
				! -name '*.go' -exec printf '\n==== %s ====\n\n' "$name" \; -exec cat {} \;
		done
}

for platform; do
	export CGO_ENABLED=0 GOOS="${platform%/*}" GOARCH="${platform#*/}"
	name=twomode-$version-$GOOS-$GOARCH
	go build -trimpath -buildvcs=auto -ldflags=-s -o "$stage/$name/" ./cmd/twomode
	cp -R LICENSE README.md CHANGELOG.md docs "$stage/$name"
	notices >"$stage/$name/NOTICES"
	case $GOOS in
	windows) (cd "$stage" && zip -qr - "$name") >"$folder/$name.zip" ;;
	*) tar -czf "$folder/$name.tar.gz" -C "$stage" "$name" ;;
	esac
	echo "$name"
done
cd "$folder"
shasum -a 256 twomode-"$version"-* >SHA256SUMS
