// Package assets embeds what make builds: the page, with core.wasm at its root.
// A plain go build compiles without them, and says so when they are asked for.
package assets

import (
	"embed"
	"errors"
	"io/fs"
)

//go:embed site
var embedded embed.FS

// Core returns core.wasm.
func Core() ([]byte, error) {
	wasm, err := embedded.ReadFile("site/core.wasm")
	if err != nil {
		return nil, errors.New("this program was built without core.wasm; run `make assets` and build it again")
	}
	return wasm, nil
}

// Site returns the page's files.
func Site() (fs.FS, error) {
	if _, err := fs.Stat(embedded, "site/index.html"); err != nil {
		return nil, errors.New("this program was built without the page; run `make assets` and build it again")
	}
	return fs.Sub(embedded, "site")
}
