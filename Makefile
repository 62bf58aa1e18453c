GO      ?= go
PREFIX  ?= /usr/local
NAME    ?= batch
VERSION := $(shell sed -n 's/^const version = "\(.*\)"/\1/p' cmd/batch/version.go)

# The tag leaves out urfave/cli's manual-page writer, which slows every start.
BUILD     := CGO_ENABLED=0 $(GO) build -trimpath -tags urfave_cli_no_docs
PLATFORMS := linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64 windows_arm64
KERNELS   := format io/fastpath io/rows rank solve/lookup solve/pdb

LINT_VERSION := v2.15.0
LINT         := bin/tools/$(LINT_VERSION)/golangci-lint

.PHONY: build test test-long test-race fuzz lint generate bench install dist module clean

build:
	$(BUILD) -o bin/batch ./cmd/batch

test:
	$(GO) test ./...

# Large tables, hard public boards, the CI examples and the recipe for many hosts.
test-long:
	BATCH_TEST_LONG=1 $(GO) test -timeout 60m -run Long ./...

test-race:
	$(GO) test -race -short -timeout 30m ./...

FUZZTIME ?= 20s
fuzz:
	@set -e; for package in $$($(GO) list ./...); do \
		for target in $$($(GO) test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			$(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x $$package; \
		done; \
	done

$(LINT):
	GOBIN="$(CURDIR)/$(@D)" $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

lint: $(LINT)
	$(GO) vet ./...
	$(LINT) run
	cd tools/asmgen && $(GO) vet ./... && ../../$(LINT) run

generate:
	cd tools/asmgen && for package in $(KERNELS); do \
		$(GO) run . -pkg $${package#*/} -out ../../internal/$$package/kernel_amd64.s ../../internal/$$package || exit 1; \
	done

# BENCH names groups, such as BENCH="stream tools"; the default is all of them.
bench: build
	$(GO) run ./tools/bench bin/batch $(BENCH)

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/batch "$(DESTDIR)$(PREFIX)/bin/$(NAME)"
	@found=$$(command -v "$(NAME)" || true); \
	if [ -n "$$found" ] && ! cmp -s "$$found" bin/batch; then \
		echo "warning: $$found comes first on PATH, and is another program; put $(PREFIX)/bin before it, or install with NAME=tilebatch" >&2; \
	fi

dist:
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%_*}; name=batch_$(VERSION)_$$platform; \
		echo "dist/$$name"; \
		mkdir -p dist/$$name; \
		GOOS=$$os GOARCH=$${platform#*_} $(BUILD) -ldflags '-s -w' -o dist/$$name/ ./cmd/batch; \
		cp -R README.md docs examples dist/$$name/; \
		if [ $$os = windows ]; then (cd dist/$$name && zip -qr ../$$name.zip *); \
		else (cd dist/$$name && tar -czf ../$$name.tar.gz *); fi; \
		rm -r dist/$$name; \
	done
	cd dist && if command -v sha256sum >/dev/null; then sha256sum batch_*; else shasum -a 256 batch_*; fi > SHA256SUMS

# Renames the module, in go.mod and in every import: make module NAME=example.org/owner/batch
module:
	@test "$(origin NAME)" != file || { echo "usage: make module NAME=example.org/owner/batch" >&2; exit 2; }
	@set -e; old=$$($(GO) list -m); \
	$(GO) mod edit -module "$(NAME)"; \
	$(GO) mod edit -module "$(NAME)/tools/asmgen" tools/asmgen/go.mod; \
	for file in $$(grep -rlF --include='*.go' --include='*.md' "\"$$old/" README.md cmd docs internal tiles tools); do \
		sed -E "s#\"$$old/(internal/|tiles\"|tools/)#\"$(NAME)/\1#" $$file > $$file.new; \
		mv $$file.new $$file; \
	done; \
	$(GO) fmt ./... > /dev/null

clean:
	rm -rf bin dist
