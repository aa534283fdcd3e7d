package codecache_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/fairground-sim/fairground/wasm/codecache"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run compiles and calls a module whose one function returns n, which is below 64.
func run(t *testing.T, cache codecache.Cache, n byte) {
	t.Helper()
	wasm := []byte("\x00asm\x01\x00\x00\x00\x01\x05\x01\x60\x00\x01\x7f\x03\x02\x01\x00\x07\x05\x01\x01f\x00\x00\x0a\x06\x01\x04\x00\x41")
	module, err := cache.Compile(t.Context(), wazero.NewRuntimeConfig(), append(wasm, n, 0x0b))
	must(t, err)
	defer module.Close()
	instance, err := module.Runtime.InstantiateModule(t.Context(), module.Compiled, wazero.NewModuleConfig())
	must(t, err)
	results, err := instance.ExportedFunction("f").Call(t.Context())
	must(t, err)
	if results[0] != uint64(n) {
		t.Fatalf("the function returned %d, want %d", results[0], n)
	}
}

// entries lists wazero's own files, whose names are 64 hexadecimal digits.
func entries(t *testing.T, cache codecache.Cache, want int) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(cache.Dir, "*", "*", string(bytes.Repeat([]byte("?"), 64))))
	must(t, err)
	if len(found) != want {
		t.Fatalf("the cache holds %v, want %d entries", found, want)
	}
	return found
}

func TestDamageToAnyByteOfAnEntryIsRepaired(t *testing.T) {
	cache := codecache.Cache{Dir: t.TempDir(), Keep: 2}
	run(t, cache, 7)
	entry := entries(t, cache, 1)[0]
	sound, err := os.ReadFile(entry)
	must(t, err)
	damages := [][]byte{nil, sound[:len(sound)/2]}
	for i := range sound {
		damaged := bytes.Clone(sound)
		damaged[i] ^= 0xff
		damages = append(damages, damaged)
	}
	for i, damaged := range damages {
		must(t, os.WriteFile(entry, damaged, 0o600))
		run(t, cache, 7)
		repaired, err := os.ReadFile(entry)
		must(t, err)
		if !bytes.Equal(repaired, sound) {
			t.Fatalf("damage %d is still in the cache", i)
		}
	}
}

func TestASoundEntryIsUsedAsItIs(t *testing.T) {
	cache := codecache.Cache{Dir: t.TempDir(), Keep: 2}
	run(t, cache, 7)
	// A second link keeps the file's identity from being given to a new file.
	entry, link := entries(t, cache, 1)[0], filepath.Join(cache.Dir, "link")
	must(t, os.Link(entry, link))
	run(t, cache, 7)
	before, err := os.Stat(link)
	must(t, err)
	after, err := os.Stat(entry)
	must(t, err)
	if !os.SameFile(before, after) {
		t.Error("the module was compiled again")
	}
}

func TestOnlyTheLatestModulesAreKept(t *testing.T) {
	cache := codecache.Cache{Dir: t.TempDir(), Keep: 2}
	for n := range byte(5) {
		run(t, cache, n)
	}
	entries(t, cache, 2)
}

func TestAnUnusableCacheIsNotNeeded(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	run(t, codecache.Cache{Dir: file, Keep: 2}, 7)
}
