// Package host runs plugins under wazero, where they can reach no file, network
// or clock, and are bounded in time and memory. Make one Host, and a Session for
// each core.
package host

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/fairground-sim/fairground/plugins/internal/sandbox"
)

// Limits bound each plugin. A field that is zero stands for its default: modules
// of 32 MiB, 256 MiB of memory, and fuel of 400 million a call and 500 billion a run.
type Limits = sandbox.Limits

// The highest Limits.
const (
	MaxMemoryMiB = 2048
	MaxFuel      = 1e15
)

// Options configures New. The zero Options is valid.
type Options struct {
	Limits Limits
	// CacheDir keeps the code of the latest modules for later processes. It must be
	// safe from other users. If it is empty or unusable, each is compiled afresh.
	CacheDir string
	// Compilers is how many goroutines compile one module. Leave it zero for strangers'
	// modules: with more than one, a fault in the compiler ends the process.
	Compilers int
}

// keptPrograms is how many compiled modules outlive their sessions, in memory and on disk.
const keptPrograms = 16

// Host compiles modules, and keeps the latest. It is safe for concurrent use.
type Host struct {
	options Options
	runtime wazero.Runtime
	cache   wazero.CompilationCache
	// compiling lets one module be compiled at a time.
	compiling chan struct{}

	mutex sync.Mutex
	// programs has the most recently used last.
	programs []*program
}

type program struct {
	*sandbox.Program
	compiled wazero.CompiledModule
	users    int
}

// New returns a Host, which must be closed.
func New(ctx context.Context, options Options) (*Host, error) {
	options.Limits = options.Limits.OrDefault()
	if l := options.Limits; min(l.ModuleMiB, l.MemoryMiB) < 0 || l.MemoryMiB > MaxMemoryMiB || min(l.CallFuel, l.RunFuel) < 0 || max(l.CallFuel, l.RunFuel) > MaxFuel {
		return nil, fmt.Errorf("a plugin's limits must be positive, and at most %d MiB for memory and %d for fuel", MaxMemoryMiB, int64(MaxFuel))
	}
	h := &Host{options: options, cache: openCache(options.CacheDir), compiling: make(chan struct{}, 1)}
	h.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(h.cache).WithDebugInfoEnabled(false))
	if err := provideImports(ctx, h.runtime); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Close frees the compiled code. Every Session must have been closed.
func (h *Host) Close() {
	h.compiling <- struct{}{}
	_ = h.runtime.Close(context.Background())
	_ = h.cache.Close(context.Background())
}

// openCache also drops the oldest entries, as each build of a plugin adds one.
func openCache(dir string) wazero.CompilationCache {
	if dir == "" {
		return wazero.NewCompilationCache()
	}
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return wazero.NewCompilationCache()
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "wazero-*", "*"))
	written := func(path string) int64 {
		if info, err := os.Stat(path); err == nil {
			return info.ModTime().UnixNano()
		}
		return 0
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(written(b), written(a)) })
	for _, path := range paths[min(len(paths), keptPrograms):] {
		_ = os.Remove(path)
	}
	return cache
}

// acquire returns a module's program, which the caller must release.
func (h *Host) acquire(ctx context.Context, module []byte) (*program, error) {
	id := sandbox.ID(module)
	if p := h.find(id); p != nil {
		return p, nil
	}
	select {
	case h.compiling <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// The compiler cannot be interrupted, so a caller that gives up leaves it to finish.
	var (
		p    *program
		err  error
		done = make(chan struct{})
	)
	go func() {
		if p = h.find(id); p == nil {
			p, err = h.compile(module)
		}
		<-h.compiling
		select {
		case done <- struct{}{}:
		case <-ctx.Done():
			if p != nil {
				h.release(p)
			}
		}
	}()
	select {
	case <-done:
		return p, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (h *Host) find(id string) *program {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	i := slices.IndexFunc(h.programs, func(p *program) bool { return p.SHA256 == id })
	if i < 0 {
		return nil
	}
	p := h.programs[i]
	p.users++
	h.programs = append(slices.Delete(h.programs, i, i+1), p)
	return p
}

func (h *Host) compile(module []byte) (p *program, err error) {
	defer func() {
		if recover() != nil {
			p, err = nil, sandbox.ErrInvalid
		}
	}()
	checked, code, err := sandbox.Prepare(module, h.options.Limits, nil)
	if err != nil {
		return nil, err
	}
	compiled, err := h.runtime.CompileModule(experimental.WithCompilationWorkers(context.Background(), h.options.Compilers), code)
	if err != nil {
		return nil, sandbox.ErrInvalid
	}
	p = &program{Program: checked, compiled: compiled, users: 1}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.programs = append(h.programs, p)
	return p, nil
}

func (h *Host) release(p *program) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	p.users--
	excess := len(h.programs) - keptPrograms
	h.programs = slices.DeleteFunc(h.programs, func(p *program) bool {
		if excess <= 0 || p.users > 0 {
			return false
		}
		excess--
		_ = p.compiled.Close(context.Background())
		return true
	})
}
