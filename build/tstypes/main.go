// Tstypes writes the TypeScript types of the core's protocol, for the page.
//
//	go run ./build/tstypes web/src/generated
//
// It starts at core.Request and core.Response, and writes one module for each Go package that they reach.
// A string type with constants becomes a union. A list or a map is taken never to be null,
// unless its field has the tag `ts:"nullable"`.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const modulePath = "github.com/fairground-sim/fairground"

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: tstypes FOLDER")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "tstypes:", err)
		os.Exit(1)
	}
}

func run(folder string) error {
	modules, err := generate(os.DirFS("."), "core", "Request", "Response")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for name, text := range modules {
		if err := os.WriteFile(filepath.Join(folder, name+".ts"), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
