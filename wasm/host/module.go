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

	"github.com/fairground-sim/fairground/wasm/codecache"
)

const (
	defaultMemoryMiB = 2048
	maxMemoryMiB     = 4096
	pagesPerMiB      = 16
	// cachedBuilds is how many builds of core.wasm keep their code on disk.
	cachedBuilds = 4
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
	code      *codecache.Module
	memoryMiB int
}

// Compile turns the bytes of core.wasm into machine code, which takes seconds
// unless the cache holds it.
func Compile(ctx context.Context, wasm []byte, options Options) (*Module, error) {
	memoryMiB := cmp.Or(options.MemoryMiB, defaultMemoryMiB)
	if memoryMiB < 0 || memoryMiB > maxMemoryMiB {
		return nil, fmt.Errorf("a memory limit of %d MiB is outside 1 to %d", memoryMiB, maxMemoryMiB)
	}
	// WithCloseOnContextDone stays off: it makes the core about four times
	// slower. An Instance is cancelled between steps, and in pause.
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(uint32(memoryMiB * pagesPerMiB))
	cache := codecache.Cache{Dir: options.CacheDir, Keep: cachedBuilds}
	code, err := cache.Compile(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), config, wasm)
	if err != nil {
		return nil, fmt.Errorf("compile core.wasm: %w", err)
	}
	_, err = wasi_snapshot_preview1.Instantiate(ctx, code.Runtime)
	if err == nil {
		err = provideImports(ctx, code.Runtime)
	}
	if err != nil {
		code.Close()
		return nil, fmt.Errorf("provide core.wasm's imports: %w", err)
	}
	return &Module{code: code, memoryMiB: memoryMiB}, nil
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
	guest, err := m.code.Runtime.InstantiateModule(mapped, m.code.Compiled, config)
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
func (m *Module) Close() { m.code.Close() }
