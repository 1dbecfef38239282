# `make run` and `make test` work on a fresh machine: each target first installs what it lacks.
# docs/development.md describes the targets.

TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/passpad
LINT_VERSION := v2.15.0
LINT := $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint
NODE_MODULES := node_modules/.package-lock.json

# scripts/need puts a Go or Node here when the system's is missing or too old.
export PATH := $(TOOLS)/go/bin:$(TOOLS)/node/bin:$(PATH)
# Through env, because make 4.3 looks a command up in the PATH that it started with.
GO := env go
# For the parts of `make test`, whose linter already runs vet.
GO_TEST := $(GO) test -vet=off

# The Windows build needs apt. Elsewhere its checks skip and say so, except in CI, where they fail.
with_apt = $(if $(shell command -v apt-get)$(filter true,$(CI)),$1,skip-windows)
# The packages that have tests for Windows alone, and those that run the libavcodec of passpad.exe.
WINE_PACKAGES = $(sort $(dir $(shell find ./agent ./capture ./cmd ./driver ./internal -name '*_windows_test.go'))) ./encode/internal/...
# These inject input, which a late event from an X server could undo.
WINE_INPUT_PACKAGES := ./driver/ ./internal/hotkeys/

.PHONY: build
build:
	$(GO) build -buildvcs=auto -tags extlib -o bin/passpad ./cmd/passpad

.PHONY: windows
windows: need-windows
	scripts/for-windows go build -buildvcs=auto -tags extlib -o bin/passpad.exe ./cmd/passpad

.PHONY: run
run: need-run
	@$(MAKE) --no-print-directory build
	bin/passpad host $(ARGS)

.PHONY: web
web: $(NODE_MODULES)
	env npm run build

.PHONY: bench figures
bench: need-bench $(NODE_MODULES) build
	env node e2e/bench/run.mjs $(ARGS)
figures: need-bench $(NODE_MODULES) build
	env node e2e/bench/page/run.mjs $(ARGS)

.PHONY: screenshots
screenshots: need-test $(NODE_MODULES) build
	env node e2e/screenshots.mjs

.PHONY: soak fuzz
soak: need-soak $(NODE_MODULES) build
	env node e2e/soak/run.mjs $(ARGS)
fuzz: need-run $(NODE_MODULES)
	scripts/fuzz $(ARGS)

.PHONY: test test-quick
# Installing, the web bundles and the binary come first, since the other parts read what they write.
test: need-test need-lint $(LINT) $(NODE_MODULES) $(call with_apt,need-test-windows) lint-bundles build
	@scripts/test-parts test-browser-general test-go $(call with_apt,test-windows)+test-uinput test-installed \
	  test-browser-timing+test-browser-return \
	  --beside compile-tests lint-code test-simulation test-encode test-portable test-web test-scripts
test-quick: need-test test-web
	$(GO) test -tags extlib ./...

.PHONY: lint lint-code lint-bundles
lint: lint-code lint-bundles
lint-code: need-lint $(LINT) $(NODE_MODULES) $(call with_apt,lint-windows)
	$(LINT) run
	sed '/build-tags:/d' .golangci.yml | $(LINT) run --config /dev/stdin ./encode/...
	shellcheck -x $$(grep -rlE '^#!.*(ba)?sh$$' scripts .ci e2e)
	env npm run lint
	env npm run typecheck
lint-bundles: $(NODE_MODULES)
	scripts/check-bundle

.PHONY: lint-windows
lint-windows: need-windows $(LINT)
	scripts/for-windows $(LINT) run

.PHONY: compile-tests test-go test-simulation test-encode test-web test-portable test-installed test-scripts test-uinput
# Fills Go's cache, so that test-go and test-installed have only to link.
compile-tests:
	$(GO) list -export -test -race -tags extlib ./... >/dev/null
	$(GO) list -export -test ./cmd/passpad >/dev/null
test-go:
	$(GO_TEST) -race -tags extlib $$($(GO) list -tags extlib ./... | grep -vE '/(netsim|encode)$$')
test-simulation:
	$(GO_TEST) -race -tags extlib -timeout 1h ./agent/internal/netsim
test-encode:
	$(GO_TEST) -race -tags extlib -timeout 1h ./encode
test-web: $(NODE_MODULES)
	env npm test
test-portable:
	$(GO_TEST) -timeout 1h ./encode/...
test-installed:
	$(GO_TEST) -run 'Installed' ./cmd/passpad
test-scripts:
	scripts/need_test
test-uinput:
	$(GO_TEST) -tags 'extlib uinput' -run Uinput -exec '$(CURDIR)/scripts/with-uinput' ./driver ./agent

# These judge timing, audio quality or the host's choice of size, so they run one at a time.
TIMING_TESTS := $(patsubst %,e2e/%.test.mjs,audio haptics network quality)
# This one mostly waits, so it can run beside them.
RETURN_TESTS := e2e/return.test.mjs
GENERAL_TESTS := $(filter-out $(TIMING_TESTS) $(RETURN_TESTS),$(wildcard compat/*.test.mjs e2e/*.test.mjs))

.PHONY: test-browser test-browser-general test-browser-timing test-browser-return
test-browser: $(NODE_MODULES) build
	@scripts/test-parts test-browser-general test-browser-timing+test-browser-return
test-browser-general: $(NODE_MODULES) build
	env node --test --test-concurrency=2 $(GENERAL_TESTS)
test-browser-timing: $(NODE_MODULES) build
	env node --test --test-concurrency=1 $(TIMING_TESTS)
test-browser-return: $(NODE_MODULES) build
	env node --test $(RETURN_TESTS)

.PHONY: test-windows skip-windows
skip-windows:
	@echo "passpad: skipping the checks of the Windows build, which needs apt"
test-windows: need-test-windows $(NODE_MODULES) windows
	env -u DISPLAY scripts/with-wine scripts/for-windows $(GO_TEST) -p 1 -tags extlib -exec '$(CURDIR)/scripts/wine-test' $(filter-out $(WINE_INPUT_PACKAGES),$(WINE_PACKAGES))
	scripts/with-wine --no-screen scripts/for-windows $(GO_TEST) -p 1 -tags extlib -exec '$(CURDIR)/scripts/wine-test' $(WINE_INPUT_PACKAGES)
	env node --test --test-concurrency=1 e2e/windows.mjs e2e/installer.mjs

.PHONY: dist test-dist
dist: need-dist $(NODE_MODULES) windows
	scripts/dist
test-dist: need-test-dist dist build
	env node --test e2e/dist.mjs

.PHONY: test-browsers need-browsers
test-browsers: need-browsers $(NODE_MODULES) build
	env node --test e2e/browsers.mjs
need-browsers:
	@scripts/need browsers

.PHONY: test-crashes
test-crashes: need-run
	$(GO) test -tags extlib -count=1 -timeout 1h -run SurvivesAKill ./cmd/passpad -crash.rounds 100 -crash.watchers 2000

.PHONY: test-cluster
test-cluster: need-cluster $(NODE_MODULES) build
	env node --test e2e/cluster.mjs

.PHONY: need-run need-dist need-test-dist need-lint need-test need-cluster need-bench need-soak need-web need-windows need-test-windows
need-run need-dist need-test-dist need-lint need-test need-cluster need-bench need-soak need-web need-windows need-test-windows: need-%:
	@scripts/need $*

$(NODE_MODULES): package-lock.json | need-web
	env npm ci --no-audit --no-fund

$(LINT):
	GOBIN=$(@D) $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# Installing comes before building.
.NOTPARALLEL:
