.PHONY: build
build:
	GOOS=wasip1 GOARCH=wasm go build -trimpath -ldflags=-s -buildmode=c-shared -o my-plugin.wasm .
