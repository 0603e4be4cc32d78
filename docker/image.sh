#!/bin/bash
# image.sh build|check builds and checks the Dockerfile with no Docker engine and no image registry.
# It needs root, buildah, mmdebstrap and iproute2, and lends the image this machine's Go and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

export BUILDAH_ISOLATION=chroot
store=${XDG_CACHE_HOME:-$HOME/.cache}/twomode-image
buildah=(buildah --root "$store" --storage-driver vfs)
certificates=/etc/ssl/certs/ca-certificates.crt
size_limit=1500000000

# stand_ins makes a bare Debian, and one that stands for both the Go and the micromamba image.
stand_ins() {
	mkdir -p "$store"
	mmdebstrap --quiet --variant=apt --include=ca-certificates bookworm "$store/debian.tar"
	container=$("${buildah[@]}" from scratch)
	"${buildah[@]}" add --quiet "$container" "$store/debian.tar" /
	"${buildah[@]}" config --env PATH=/usr/sbin:/usr/bin "$container"
	"${buildah[@]}" commit --quiet "$container" stand-in:base
	"${buildah[@]}" copy --quiet "$container" "$(go env GOROOT)" /usr/local/go
	"${buildah[@]}" copy --quiet "$container" "$(command -v micromamba)" /usr/bin/
	"${buildah[@]}" commit --quiet --rm "$container" stand-in:tools
	rm "$store/debian.tar"
}

build() {
	"${buildah[@]}" inspect --type image stand-in:tools >/dev/null 2>&1 || stand_ins
	"${buildah[@]}" build --pull-never --tag twomode --volume "$certificates:$certificates:ro" \
		--build-arg BASE=stand-in:base --build-arg GO_IMAGE=stand-in:tools --build-arg MICROMAMBA_IMAGE=stand-in:tools .
	"${buildah[@]}" rm --all >/dev/null # the stages' containers
	"${buildah[@]}" rmi --prune >/dev/null
}

# offline runs `buildah run` in a network namespace that has loopback alone.
offline() {
	unshare --net sh -c 'ip link set lo up && exec "$@"' sh "${buildah[@]}" run --env TWOMODE_OFFLINE=1 "$@"
}

check() {
	: "${TWOMODE_DATA:?must name the folder of datasets}"
	container=$("${buildah[@]}" from --pull-never twomode)
	trap '"${buildah[@]}" rm "$container" >/dev/null' EXIT

	size=$(du --summarize --bytes "$("${buildah[@]}" mount "$container")" | cut -f 1)
	echo "== Size: $((size / 1000000)) MB"
	((size < size_limit))

	echo "== JupyterLab, papermill and twomode"
	readarray -t command < <("${buildah[@]}" inspect --format '{{range .OCIv1.Config.Cmd}}{{println .}}{{end}}' "$container" | grep .)
	offline --volume "$PWD/docker/tests:/checks:ro" "$container" -- python /checks/check_image.py "${command[@]}"

	quick=(twomode-batch reproduce notebooks --scale quick)
	echo "== Every notebook, with the datasets"
	offline --volume "$(realpath "$TWOMODE_DATA"):/datasets:ro" --env TWOMODE_DATA=/datasets --env TWOMODE_REQUIRE_DATA=1 \
		"$container" -- "${quick[@]}"
	echo "== Every notebook, with none"
	offline --env TWOMODE_CELL_CACHE=/tmp/cells "$container" -- "${quick[@]}" --data generated
	echo "== A missing dataset fails the run"
	if output=$(offline --env TWOMODE_REQUIRE_DATA=1 "$container" -- \
		twomode-batch run notebooks/geometry/real-geometry.ipynb -p scale quick 2>&1); then
		exit 1
	fi
	grep 'is missing' <<<"$output"
	echo "== As another user"
	offline --user 4321 --env HOME=/tmp "$container" -- twomode-batch run notebooks/analyze.ipynb -o /tmp/out
	echo "The image passed."
}

case ${1-} in
build | check) "$1" ;;
*) echo "usage: $0 build|check" >&2 && exit 2 ;;
esac
