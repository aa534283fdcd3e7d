// Package host runs core.wasm under wazero. Compile the module once, then Start
// an Instance for each run and hand it to core.Run.
package host

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strconv"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

const (
	defaultMemoryMiB = 2048
	maxMemoryMiB     = 4096
	pagesPerMiB      = 16
)

// Options configures Compile. The zero Options is valid.
type Options struct {
	// CacheDir keeps compiled code for later processes. It must be safe from
	// other users. If it is empty or unusable, the module is compiled afresh.
	CacheDir string
	// MemoryMiB caps each instance's memory, at 4,096 at most. Zero means 2,048.
	MemoryMiB int
}

// Module is a compiled core.wasm. It is safe for concurrent use.
type Module struct {
	runtime   wazero.Runtime
	cache     wazero.CompilationCache
	compiled  wazero.CompiledModule
	memoryMiB int
}

// Compile turns the bytes of core.wasm into machine code, which takes seconds
// unless the cache holds it.
func Compile(ctx context.Context, wasm []byte, options Options) (*Module, error) {
	memoryMiB := cmp.Or(options.MemoryMiB, defaultMemoryMiB)
	if memoryMiB < 0 || memoryMiB > maxMemoryMiB {
		return nil, fmt.Errorf("a memory limit of %d MiB is outside 1 to %d", memoryMiB, maxMemoryMiB)
	}
	if options.CacheDir != "" {
		// A read-only home or a damaged entry should cost time, not the run.
		if cache, err := wazero.NewCompilationCacheWithDir(options.CacheDir); err == nil {
			if module, err := compile(ctx, wasm, cache, memoryMiB); err == nil {
				return module, nil
			}
		}
	}
	return compile(ctx, wasm, wazero.NewCompilationCache(), memoryMiB)
}

func compile(ctx context.Context, wasm []byte, cache wazero.CompilationCache, memoryMiB int) (*Module, error) {
	// WithCloseOnContextDone stays off: it makes the core about four times
	// slower. An Instance is cancelled between steps, and in pause.
	config := wazero.NewRuntimeConfig().
		WithCompilationCache(cache).
		WithMemoryLimitPages(uint32(memoryMiB * pagesPerMiB))
	m := &Module{runtime: wazero.NewRuntimeWithConfig(ctx, config), cache: cache, memoryMiB: memoryMiB}

	_, err := wasi_snapshot_preview1.Instantiate(ctx, m.runtime)
	if err == nil {
		err = provideImports(ctx, m.runtime)
	}
	if err == nil {
		m.compiled, err = m.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), wasm)
	}
	if err != nil {
		m.Close()
		return nil, fmt.Errorf("compile core.wasm: %w", err)
	}
	return m, nil
}

// Start makes an Instance with memory of its own, and no file or network.
// policy runs its plugins, as plugins/host's Session.Exchange does. It may be nil.
func (m *Module) Start(ctx context.Context, policy func(call []byte) ([]byte, error)) (*Instance, error) {
	i := &Instance{policy: policy, memoryMiB: m.memoryMiB}
	config := wazero.NewModuleConfig().
		WithName(""). // anonymous, so that many can run at once
		WithStartFunctions("_initialize").
		WithStderr(&i.stderr).
		// The guest's collector paces itself by the clock, and must know of the
		// cap, or garbage alone would reach it.
		WithSysNanotime().
		WithEnv("GOMEMLIMIT", strconv.Itoa(m.memoryMiB*3/4)+"MiB")
	mapped, free := withOwnMemory(ctx, m.memoryMiB)
	guest, err := m.runtime.InstantiateModule(mapped, m.compiled, config)
	if err != nil {
		free()
		return nil, i.explain(ctx, err)
	}
	i.guest = guest
	i.request, i.handle, i.response = guest.ExportedFunction("request"), guest.ExportedFunction("handle"), guest.ExportedFunction("response")
	if i.request == nil || i.handle == nil || i.response == nil {
		i.Close()
		return nil, errNotCore
	}
	return i, nil
}

// Close frees the compiled code. No instance may be in a call.
func (m *Module) Close() {
	_ = m.runtime.Close(context.Background())
	_ = m.cache.Close(context.Background())
}
