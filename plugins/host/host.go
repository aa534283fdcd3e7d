// Package host runs plugins under wazero, where they can reach no file, network
// or clock, and are bounded in time and memory. Make one Host, and a Session for
// each core.
package host

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/fairground-sim/fairground/plugins/internal/sandbox"
	"github.com/fairground-sim/fairground/wasm/codecache"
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
	// Compilers is how many goroutines compile one module. Leave it zero for untrusted
	// modules: with more than one, a fault in the compiler ends the process.
	Compilers int
}

// keptPrograms is how many compiled modules outlive their sessions, in memory and on disk.
const keptPrograms = 16

// Host compiles modules, and keeps the latest. It is safe for concurrent use.
type Host struct {
	options Options
	// compiling lets one module be compiled at a time.
	compiling chan struct{}

	mutex sync.Mutex
	// programs has the most recently used last.
	programs []*program
}

type program struct {
	*sandbox.Program
	code  *codecache.Module
	users int
}

// New returns a Host, which must be closed.
func New(options Options) (*Host, error) {
	options.Limits = options.Limits.OrDefault()
	if l := options.Limits; min(l.ModuleMiB, l.MemoryMiB) < 0 || l.MemoryMiB > MaxMemoryMiB || min(l.CallFuel, l.RunFuel) < 0 || max(l.CallFuel, l.RunFuel) > MaxFuel {
		return nil, fmt.Errorf("a plugin's limits must be positive, and at most %d MiB for memory and %d for fuel", MaxMemoryMiB, int64(MaxFuel))
	}
	return &Host{options: options, compiling: make(chan struct{}, 1)}, nil
}

// Close frees the compiled code. Every Session must have been closed.
func (h *Host) Close() {
	h.compiling <- struct{}{}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, p := range h.programs {
		p.code.Close()
	}
	h.programs = nil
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
	checked, metered, err := sandbox.Prepare(module, h.options.Limits, nil)
	if err != nil {
		return nil, err
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), h.options.Compilers)
	cache := codecache.Cache{Dir: h.options.CacheDir, Keep: keptPrograms}
	code, err := cache.Compile(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false), metered)
	if err != nil {
		return nil, sandbox.ErrInvalid
	}
	if err := provideImports(ctx, code.Runtime); err != nil {
		code.Close()
		return nil, err
	}
	p = &program{Program: checked, code: code, users: 1}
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
		p.code.Close()
		return true
	})
}
