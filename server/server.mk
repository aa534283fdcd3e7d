# What the service's tests and benchmark need. The top Makefile includes this after plugins.mk.
PYTHON := $(OUT)/tools/python

.PHONY: test-service bench-service

test-service: $(PYTHON)/installed $(PLUGINS)/near-data.wasm $(FIXTURES)/spin.wasm

bench-service: $(OUT)/fairground $(PLUGINS)/near-data.wasm $(FIXTURES)/spin.wasm
	go run ./build/bench/service $(BENCH_SERVICE)

$(PYTHON)/installed: server/testdata/requirements.txt
	python3 -m venv --clear $(PYTHON)
	$(PYTHON)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

$(FIXTURES)/spin.wasm: server/testdata/spin/plugin.ts $(ASSEMBLYSCRIPT) $(NODE_MODULES)
	$(call assemble)
