# The example plugins, and the modules that the tests need. The top Makefile includes this.
PLUGINS := $(OUT)/plugins
GO_PLUGINS := $(patsubst %/main.go,%,$(wildcard plugins/examples/*/main.go))
FIXTURES := $(OUT)/tmp/fixtures

OWN_RUST := $(abspath $(OUT))/tools/rust
export PATH := $(OWN_RUST)/bin:$(PATH)
export CARGO_TARGET_DIR := $(abspath $(OUT))/tmp/cargo
RUST_TARGET := wasm32-unknown-unknown
# An export does not reach $(shell).
HAS_RUST := $(shell PATH='$(PATH)'; test -d "$$(rustc --print target-libdir --target $(RUST_TARGET) 2>/dev/null)" && echo yes)
RUST_SOURCES := $(shell find plugins -name '*.rs' -o -name 'Cargo.*')

ASSEMBLYSCRIPT := plugins/sdk/assemblyscript/fairground.ts plugins/templates/assemblyscript/asconfig.json

.PHONY: plugins go-plugins test-plugins bench-plugins rust lint-rust

plugins: go-plugins $(PLUGINS)/near-data.wasm $(if $(HAS_RUST),$(PLUGINS)/best-fit.wasm)
	$(if $(HAS_RUST),,@echo 'best-fit.wasm is left out: it needs Rust with the target $(RUST_TARGET)')

test-plugins: $(PLUGINS)/best-fit.wasm go-plugins $(PLUGINS)/near-data.wasm $(addprefix $(FIXTURES)/,cases.json echo-rust.wasm echo-assemblyscript.wasm)
	$(call build-go,plugins/testdata/misbehave,$(FIXTURES))

# go build always runs, because it tracks its own dependencies.
build-go = $(WASM) $(GO_BUILD) -buildmode=c-shared -o $(2)/$(notdir $(1)).wasm ./$(1)

go-plugins:
	@$(foreach folder,$(GO_PLUGINS),$(call build-go,$(folder),$(PLUGINS)) &&) true

$(FIXTURES)/cases.json: $(addprefix plugins/testdata/,assemble.mjs cases.wat scenario.yaml) $(NODE_MODULES)
	mkdir -p $(@D) && node $< $@

$(PLUGINS)/best-fit.wasm: $(CARGO_TARGET_DIR)/built
	mkdir -p $(@D) && cp '$(CARGO_TARGET_DIR)/$(RUST_TARGET)/release/best_fit.wasm' $@

$(FIXTURES)/echo-rust.wasm: $(CARGO_TARGET_DIR)/built
	mkdir -p $(@D) && cp '$(CARGO_TARGET_DIR)/$(RUST_TARGET)/release/echo.wasm' $@

# The tests need Rust's target for WebAssembly, which most installations lack.
rust:
ifeq ($(HAS_RUST),)
	if command -v micromamba >/dev/null; \
	then micromamba create --yes --quiet --prefix '$(OWN_RUST)' --channel conda-forge rust=1.96.0 rust-std-$(RUST_TARGET)=1.96.0; \
	else rustup target add $(RUST_TARGET); fi
endif

$(CARGO_TARGET_DIR)/built: $(RUST_SOURCES) | rust
	cd plugins && MAKEFLAGS= cargo build --quiet --locked --release --target $(RUST_TARGET)
	touch $@

# A plugin in AssemblyScript is compiled beside the SDK, as in a new project and in the page.
define assemble
	mkdir -p $(@D) $(OUT)/tmp/$(@F) && cp $< $(ASSEMBLYSCRIPT) $(OUT)/tmp/$(@F)
	cd $(OUT)/tmp/$(@F) && '$(abspath web/node_modules/.bin/asc)' plugin.ts --outFile '$(abspath $@)' $(1)
endef

$(PLUGINS)/near-data.wasm: plugins/examples/near-data/plugin.ts $(ASSEMBLYSCRIPT) $(NODE_MODULES)
	$(call assemble)

$(FIXTURES)/echo-assemblyscript.wasm: plugins/testdata/echo/plugin.ts $(ASSEMBLYSCRIPT) $(NODE_MODULES)
	$(call assemble,--optimizeLevel 0)

bench-plugins: plugins $(PLUGINS)/best-fit.wasm
	go test ./plugins/examples -run '^$$' -bench Placement

lint-rust: rust
	cd plugins && MAKEFLAGS= cargo fmt --all --check && MAKEFLAGS= cargo clippy --quiet --locked --all-targets -- --deny warnings
