# The target comes from `rustup target add wasm32-unknown-unknown`.
CARGO_TARGET_DIR ?= target

.PHONY: build
build:
	cargo build --release --target wasm32-unknown-unknown
	cp '$(CARGO_TARGET_DIR)/wasm32-unknown-unknown/release/plugin.wasm' my-plugin.wasm
