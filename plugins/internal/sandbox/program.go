package sandbox

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/plugins/abi"
	"github.com/fairground-sim/fairground/plugins/meter"
)

// ErrInvalid stands for an engine's own refusal, whose message differs from engine to engine.
var ErrInvalid = errors.New("it is not valid WebAssembly")

const (
	manifestExport = "manifest"
	startExport    = "fairground:start"
)

var allHooks = []string{abi.Place, abi.Pick, abi.Share}

// Program is a module that has been checked and compiled.
type Program struct {
	SHA256 string
	Limits Limits
	// Setup lists the exports to call first, and Hooks those that it has.
	Setup, Hooks []string
}

// ID is a module's SHA-256.
func ID(module []byte) string {
	sum := sha256.Sum256(module)
	return hex.EncodeToString(sum[:])
}

// Prepare checks a module, and returns the metered code that a Runtime may compile.
func Prepare(module []byte, limits Limits, pause func()) (*Program, []byte, error) {
	if len(module) > limits.ModuleMiB<<20 {
		return nil, nil, fmt.Errorf("it is over %d MiB, which is the limit", limits.ModuleMiB)
	}
	metered, err := meter.Rewrite(module, limits.MemoryMiB, pause)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range metered.Imports {
		if provided, known := Imports[f.Module][f.Name]; !known {
			return nil, nil, fmt.Errorf("it imports %.60q from %.60q, which is not provided", f.Name, f.Module)
		} else if provided != f.Type {
			return nil, nil, fmt.Errorf("it imports %s with the wrong type", f.Name)
		}
	}
	p := &Program{SHA256: ID(module), Limits: limits}
	return p, metered.Code, p.findExports(metered.Exports)
}

func (p *Program) findExports(exports []meter.Function) error {
	typeOf := func(name string) string {
		if i := slices.IndexFunc(exports, func(f meter.Function) bool { return f.Name == name }); i >= 0 {
			return exports[i].Type
		}
		return ""
	}
	if typeOf(manifestExport) == "" && typeOf("_start") != "" {
		return errors.New("it is a command, and does not export manifest; build it as a library (in Go, with -buildmode=c-shared)")
	} else if typeOf(manifestExport) == "" {
		return errors.New("it does not export manifest")
	}
	for _, name := range append([]string{manifestExport}, allHooks...) {
		if t := typeOf(name); t != "" && t != ":i" {
			return fmt.Errorf("its export %s must take nothing and return an i32", name)
		} else if t != "" && name != manifestExport {
			p.Hooks = append(p.Hooks, name)
		}
	}
	// A reactor's _initialize runs the constructors itself.
	initializer := "_initialize"
	if typeOf(initializer) == "" {
		initializer = "__wasm_call_ctors"
	}
	for _, name := range []string{startExport, initializer} {
		if t := typeOf(name); t == ":" {
			p.Setup = append(p.Setup, name)
		} else if t != "" {
			return ErrInvalid
		}
	}
	return nil
}
