// Package engine gives each run a core of its own, natively or under wazero.
package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/fairground-sim/fairground/build/assets"
	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/wasm/host"
)

// Engine calls use with a fresh core, and frees that core afterwards.
type Engine func(ctx context.Context, use func(core.Carrier) error) error

// Native is the Engine that runs the core in this process's own code and memory.
func Native(ctx context.Context, use func(core.Carrier) error) error {
	return defaultPlugins.native(ctx, use)
}

func (p plugins) native(ctx context.Context, use func(core.Carrier) error) (err error) {
	session, err := p.session(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	// A panic is the only way out of a long request. The core may catch it
	// first and report a fault, so the context's error replaces any other.
	pause := func() {
		if ctx.Err() != nil {
			panic(ctx.Err())
		}
	}
	defer func() {
		if ctx.Err() != nil {
			_ = recover()
			err = ctx.Err()
		}
	}()
	return use(core.NewEngine(core.Host{Pause: pause, Plugins: session.Open}))
}

// wasm returns an Engine that runs the embedded core.wasm under wazero. It
// compiles in the background, and the code stays until the process ends.
func (p plugins) wasm(memoryMiB int) Engine {
	var (
		module  *host.Module
		failure error
		ready   = make(chan struct{})
	)
	go func() {
		defer close(ready)
		var wasm []byte
		if wasm, failure = assets.Core(); failure == nil {
			module, failure = host.Compile(context.Background(), wasm, host.Options{CacheDir: cacheDir("core"), MemoryMiB: memoryMiB})
		}
	}()
	return func(ctx context.Context, use func(core.Carrier) error) error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ready:
		}
		if failure != nil {
			return failure
		}
		session, err := p.session(ctx)
		if err != nil {
			return err
		}
		defer session.Close()
		instance, err := module.Start(ctx, session.Exchange)
		if err != nil {
			return err
		}
		defer instance.Close()
		return use(instance)
	}
}

func cacheDir(part string) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "fairground", part)
}

// Kind is the value of the flag that picks an Engine.
type Kind string

const (
	NativeKind Kind = "native"
	WasmKind   Kind = "wasm"
)

// Open returns the Engine of this kind.
func (k Kind) Open() Engine { return k.OpenWith(Limits{}) }

// Limits bound each run. A field that is zero stands for its default.
type Limits struct {
	// MemoryMiB is the core's, and holds only under wazero.
	MemoryMiB int
	Plugins   PluginLimits
	// OneUser compiles a plugin on all CPUs. A server leaves it false, as a fault in the compiler would then end the process.
	OneUser bool
}

// OpenWith is Open with other limits.
func (k Kind) OpenWith(limits Limits) Engine {
	p := newPlugins(limits)
	if k == WasmKind {
		return p.wasm(limits.MemoryMiB)
	}
	return p.native
}

func (k *Kind) Set(name string) error {
	if Kind(name) != NativeKind && Kind(name) != WasmKind {
		return errors.New("use native or wasm")
	}
	*k = Kind(name)
	return nil
}

func (k *Kind) String() string { return string(*k) }
func (k *Kind) Type() string   { return "native|wasm" }
