// Package codecache keeps wazero's compiled code on disk, and never hands it a damaged entry.
//
// wazero checks only the machine code in an entry. It trusts the counts and offsets around
// that code, so damage there can crash the process. This package gives each module a folder
// of its own, and keeps a checksum beside each whole entry.
package codecache

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
)

const (
	folderPrefix   = "wazero-"
	checksumSuffix = ".crc32"
	// partialSuffix marks an entry that wazero is still writing, perhaps in another process.
	partialSuffix = ".tmp"
)

// Cache is a folder of compiled modules, which several processes may share.
type Cache struct {
	// Dir must be safe from other users. If it is empty or unusable, each module is compiled afresh.
	Dir string
	// Keep is how many of the most recently used modules stay in Dir.
	Keep int
}

// Module is a compiled module with a runtime of its own.
type Module struct {
	Runtime  wazero.Runtime
	Compiled wazero.CompiledModule
	cache    wazero.CompilationCache
}

// Compile compiles wasm, or reads its code from the cache. A damaged entry is replaced.
// A cache that cannot be read or written only costs time.
func (c Cache) Compile(ctx context.Context, config wazero.RuntimeConfig, wasm []byte) (*Module, error) {
	if c.Dir != "" {
		module, err := c.compileOnDisk(ctx, config, wasm)
		if err == nil {
			return module, nil
		}
	}
	return compile(ctx, config, wazero.NewCompilationCache(), wasm)
}

func (c Cache) compileOnDisk(ctx context.Context, config wazero.RuntimeConfig, wasm []byte) (*Module, error) {
	// Two modules may share a folder, as wazero names each entry by a SHA-256.
	folder := filepath.Join(c.Dir, fmt.Sprintf("%s%08x", folderPrefix, crc32.ChecksumIEEE(wasm)))
	cache, err := wazero.NewCompilationCacheWithDir(folder)
	if err != nil {
		return nil, err
	}
	if err := forEachEntry(folder, removeIfDamaged); err != nil {
		return nil, err
	}
	module, err := compile(ctx, config, cache, wasm)
	if err != nil {
		_ = os.RemoveAll(folder)
		return nil, err
	}
	// An entry that gets no checksum is compiled again next time.
	_ = forEachEntry(folder, addChecksum)
	_ = os.Chtimes(folder, time.Time{}, time.Now())
	c.removeOldest()
	return module, nil
}

func compile(ctx context.Context, config wazero.RuntimeConfig, cache wazero.CompilationCache, wasm []byte) (*Module, error) {
	m := &Module{Runtime: wazero.NewRuntimeWithConfig(ctx, config.WithCompilationCache(cache)), cache: cache}
	var err error
	m.Compiled, err = m.Runtime.CompileModule(ctx, wasm)
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Close frees the compiled code. No instance may be in a call.
func (m *Module) Close() {
	_ = m.Runtime.Close(context.Background())
	_ = m.cache.Close(context.Background())
}

// forEachEntry visits a module's entries. wazero keeps them in a subfolder for each of its versions.
func forEachEntry(folder string, visit func(path string) error) error {
	names, err := fs.Glob(os.DirFS(folder), "*/*")
	if err != nil {
		return err
	}
	for _, name := range names {
		if strings.HasSuffix(name, checksumSuffix) || strings.HasSuffix(name, partialSuffix) {
			continue
		}
		if err := visit(filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

func removeIfDamaged(entry string) error {
	recorded, _ := os.ReadFile(entry + checksumSuffix)
	actual, err := checksum(entry)
	if err == nil && actual == string(recorded) {
		return nil
	}
	return cmp.Or(os.RemoveAll(entry), os.RemoveAll(entry+checksumSuffix))
}

func addChecksum(entry string) error {
	if _, err := os.Stat(entry + checksumSuffix); err == nil {
		return nil
	}
	sum, err := checksum(entry)
	if err != nil {
		return err
	}
	return os.WriteFile(entry+checksumSuffix, []byte(sum), 0o600)
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	size, err := io.Copy(hash, file)
	return fmt.Sprintf("%x %d\n", hash.Sum(nil), size), err
}

// removeOldest bounds the cache, to which each build of a module adds a folder.
func (c Cache) removeOldest() {
	entries, _ := os.ReadDir(c.Dir)
	var folders []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), folderPrefix) {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, folder := range folders[min(len(folders), c.Keep):] {
		_ = os.RemoveAll(filepath.Join(c.Dir, folder.Name()))
	}
}
