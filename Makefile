OUT := build/out

GOLANGCI_VERSION := 2.12.2
GOLANGCI_LINT ?= $(OUT)/tools/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
WASM := GOOS=wasip1 GOARCH=wasm

.DELETE_ON_ERROR:
.PHONY: build test lint lint-go oracle clean FORCE

build: $(OUT)/core.wasm

test: build
	go test ./...

lint: lint-go

lint-go: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run ./...
	$(WASM) $(GOLANGCI_LINT) run --tests=false ./core/... ./wasm/guest/...

oracle:
	go run ./build/oracle/yarn

clean:
	rm -rf $(OUT)

# Go knows best what is stale, so it is always asked. It touches its output
# even when nothing has changed, which must not rebuild the page.
$(OUT)/core.wasm: FORCE
	$(WASM) go build -trimpath -buildvcs=false -buildmode=c-shared -ldflags='-s -w' -o $@.new ./wasm/guest
	@cmp -s $@.new $@ || cp $@.new $@

$(OUT)/tools/golangci-lint-%/bin/golangci-lint:
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$*
