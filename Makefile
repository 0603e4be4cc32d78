# Everything is installed under .tools/, and results go to out/. docs/batch.md has the details.

NB ?= notebooks/analyze.ipynb
OUT ?= out
SCALE ?= paper
DATA ?= real
# The other topics need peers that are not installed, or arguments.
TOPIC ?= baseline eval gebe generate map metric read recommend scale sweep

# A file's name reaches the shell through the environment, so that nothing in it is expanded.
override INPUT := $(value INPUT)
export INPUT

tools := $(CURDIR)/.tools
own := $(patsubst notebooks/%,work/%,$(NB))
batch := .tools/jupyter/bin/twomode-batch
files = git ls-files --cached --others --exclude-standard

# The kernel builds cells without cgo. Doing so here too lets both use the same compiled packages.
export CGO_ENABLED ?= 0

# Jupyter neither reads nor writes the user's own settings.
export JUPYTER_CONFIG_DIR := $(tools)/home/config
export JUPYTER_DATA_DIR := $(tools)/home/data

.PHONY: all help setup lab run reproduce notebook test test-builds test-arm test-mpi lint vet-systems bench dist check-release image check-image lock clean

all: setup ## Put twomode, papermill, jupyter and twomode-batch in .tools/bin
	GOBIN="$(tools)/bin" go install ./cmd/twomode
	@ln -sf ../jupyter/bin/papermill ../jupyter/bin/jupyter ../jupyter/bin/twomode-batch .tools/bin
	@echo 'Ready. `make help` lists the targets. To use the commands: export PATH="$(tools)/bin:$$PATH"'

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' Makefile

setup: .tools/jupyter/.kernel ## Install Jupyter, papermill and the Go kernel

lab: setup .tools/gopls/gopls $(own) ## Open JupyterLab on your own copy of analyze.ipynb, in work/
	PATH="$(tools)/gopls:$$PATH" .tools/jupyter/bin/jupyter lab --LabApp.default_url=/lab/tree/$(own) $(FLAGS)

# JupyterLab saves as you type, so it gets a copy. One that exists is never replaced.
work/%.ipynb: | notebooks/%.ipynb
	mkdir -p $(@D)
	cp notebooks/$*.ipynb $@

run: setup ## Analyze INPUT=my.csv into out/analyze.html; also NB=… PARAMS='-p dim 64'
	@$(batch) run $(NB) -o "$(OUT)" $${INPUT:+-p input "$$INPUT"} $(PARAMS)

reproduce: setup ## Run every notebook into out/reproduce; also SCALE=quick DATA=generated
	@$(batch) reproduce notebooks --scale $(SCALE) --data $(DATA) -o "$(OUT)/reproduce"

notebook: setup ## Execute NB=… in place, ready to commit
	@$(batch) refresh $(NB)

test: setup .tools/readers/.installed ## Run the Go and Python tests
	TWOMODE_OFFLINE=1 PYTHON="$(tools)/readers/bin/python" JUPYTER="$(tools)/jupyter/bin/jupyter" go test ./...
	go test -tags noasm ./pkg/internal/...
	.tools/jupyter/bin/python -m unittest discover docker/tests

test-builds: ## Run the Go tests under the race detector, in plain Go, and without AVX-512
	TWOMODE_OFFLINE=1 CGO_ENABLED=1 go test -race -timeout 30m ./...
	TWOMODE_OFFLINE=1 go test -tags noasm ./...
	TWOMODE_OFFLINE=1 GODEBUG=cpu.avx512f=off go test -count 1 ./...

# Emulated floating point is slow, so of the solver's larger cases only one of each kind runs.
arm_solver_tests := Awkward|Components|Cancelling|HardSpectra/^(groups|dense){0.5_0.5_1|TeamsMatchDense/^tall2

test-arm: ## Run the kernel and solver tests for arm64 under emulation; needs qemu-user
	GOARCH=arm64 go test -exec qemu-aarch64 ./pkg/internal/kernel
	GOARCH=arm64 go test -exec qemu-aarch64 -run '$(arm_solver_tests)' ./pkg/internal/spectral

test-mpi: export CGO_ENABLED = 1
test-mpi: .tools/lint/.installed ## Lint and test the build with MPI; needs Open MPI and a C compiler
	go vet -tags mpi ./cmd/twomode ./pkg/cluster/...
	.tools/lint/bin/golangci-lint run --build-tags mpi ./cmd/twomode ./pkg/cluster/...
	go test -tags mpi -run Rank ./cmd/twomode

lint: setup .tools/lint/.installed .tools/readers/.installed ## Run go vet, golangci-lint, ruff and mypy
	for module in $$($(files) '*go.mod'); do \
		(cd "$$(dirname $$module)" && go vet ./... && "$(tools)/lint/bin/golangci-lint" run) || exit; \
	done
	.tools/lint/bin/golangci-lint run --build-tags noasm ./pkg/internal/kernel/...
	.tools/lint/bin/ruff check --config docker/pyproject.toml .
	.tools/lint/bin/ruff format --config docker/pyproject.toml --diff .
	$(call mypy,jupyter) docker/twomode_batch docker/kernel/*.py
	$(call mypy,readers) --explicit-package-bases $$($(files) '*.py' ':!docker' ':!*/testdata/*')

mypy = .tools/lint/bin/mypy --config-file docker/pyproject.toml --python-executable .tools/$(1)/bin/python

# This is apart from lint because each system compiles every dependency again.
vet-systems: ## Run go vet for macOS and Windows, on amd64 and arm64
	for system in darwin windows; do for processor in amd64 arm64; do \
		GOOS=$$system GOARCH=$$processor go vet ./... || exit; \
	done; done

bench: setup .tools/peers/.installed ## Time twomode beside its peers; TOPIC=… picks one of bench/
	for topic in $(TOPIC); do PYTHON="$(tools)/peers/bin/python" go run ./bench/$$topic $(FLAGS) || exit; done

dist: ## Build a release archive for each system in dist/; also PLATFORMS=linux/amd64
	docker/dist.sh dist $(PLATFORMS)

check-release: ## Install and import the last commit from outside the checkout
	docker/check-release.sh

image: ## Build the Dockerfile with buildah on stand-in bases, as root
	docker/image.sh build

check-image: ## Run JupyterLab and every notebook in that image, offline
	docker/image.sh check

lock: ## Pin the builds of the image's packages (needs micromamba and jq)
	docker/lock-env.sh

clean: ## Remove the installed tools
	rm -rf .tools

.PRECIOUS: .tools/%/.installed
.tools/jupyter/.installed: $(wildcard docker/env/jupyter.*.lock)
.tools/%/.installed: docker/env/%.txt
	docker/install-env.sh $* "$(tools)/$*"
	@touch $@

.tools/jupyter/.kernel: .tools/jupyter/.installed docker/env/go-tools.txt docker/pyproject.toml docker/twomode_batch/kernelspec.py
	GOBIN="$(tools)/jupyter/bin" go install $$(grep goimports docker/env/go-tools.txt)
	docker/install-kernel.sh "$(tools)/jupyter"
	@touch $@

# gopls completes code in JupyterLab. It is slow to build, and batch runs have no use for it.
.tools/gopls/gopls: docker/env/go-tools.txt
	GOBIN="$(tools)/gopls" go install $$(grep gopls docker/env/go-tools.txt)
	@touch $@
