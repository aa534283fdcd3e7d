package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func TestAnOptimizedModulePrintsWhatTheNativeProgramDoes(t *testing.T) {
	want, err := exec.CommandContext(t.Context(), "go", "run", "./testdata/jumps").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, want)
	}
	file := filepath.Join(t.TempDir(), "jumps.wasm")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-w", "-o", file, "./testdata/jumps")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	linked, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}

	optimized := optimize(bytes.Clone(linked), regexp.MustCompile(`^main\.`))
	jump := regexp.MustCompile("(?s)\x41.\x21\x00\x0c")
	if before, after := len(jump.FindAll(linked, -1)), len(jump.FindAll(optimized, -1)); after > before/4 {
		t.Errorf("of %d jumps through the table, %d are left", before, after)
	}
	runtime := wazero.NewRuntime(t.Context())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var got bytes.Buffer
	if _, err := runtime.InstantiateWithConfig(t.Context(), optimized, wazero.NewModuleConfig().WithStderr(&got)); err != nil {
		t.Fatalf("%v: %s", err, &got)
	}
	if got.String() != string(want) {
		t.Errorf("it printed\n%s\nand the native program\n%s", &got, want)
	}
}
