// Package meter rewrites a WebAssembly module so that it cannot run, recurse or
// grow without bound, on any engine. The bounds are counted and not timed, so
// every engine reaches the same verdict.
//
// The rewritten module keeps its fuel in the exported i32 global "fairground:fuel",
// and imports two functions from the module "fairground":
//
//	refuel()     when the fuel is below zero; the host adds more, or traps
//	stop(cause)  when it has overflowed its stack (1), memory (2) or a table (3); the host traps
//
// It exports its memory as "fairground:memory". Its start function, if it has one,
// is exported as "fairground:start" and no longer runs by itself.
//
// The meter does not check types: the engine must still validate the result.
package meter

import (
	"bytes"
	"errors"
)

// Module is a rewritten module.
type Module struct {
	Code []byte
	// Imports are the original's. Exports are its functions, and the start function.
	Imports, Exports []Function
}

// Function is an import or an export.
type Function struct {
	// Module is empty for an export.
	Module, Name string
	// Type has a letter for each parameter, a colon, and one for each result: i and
	// I for i32 and i64, f and F for f32 and f64, and r for a reference.
	Type string
}

// Limits on a module's shape. They are below those of browsers, so that no engine
// refuses what another runs, and they bound the time that compiling takes.
const (
	maxTypes, maxFunctions, maxSegments = 10_000, 100_000, 100_000
	maxImports, maxExports, maxGlobals  = 1000, 10_000, 1000
	maxTables, maxTableEntries          = 4, 200_000
	maxArity, maxLocals, maxLabels      = 100, 10_000, 65_000
	maxBodyBytes                        = 4 << 20
	maxNesting                          = 20_000
	// maxComplexity bounds the sum, over the functions, of their variables times their branches.
	maxComplexity = 100_000_000
)

const pagesPerMiB = 16

var preamble = []byte("\x00asm\x01\x00\x00\x00")

// Rewrite meters a module, and caps its memory. It calls pause, unless that is
// nil, every few milliseconds. An error is a sentence about the module that begins with "it" or "its".
func Rewrite(module []byte, memoryMiB int, pause func()) (rewritten *Module, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case refusal:
			rewritten, err = nil, errors.New(string(fault))
		default:
			panic(fault)
		}
	}()
	if !bytes.HasPrefix(module, preamble[:4]) {
		refuse("it is not a WebAssembly module")
	}
	r := reader{module}
	if !bytes.Equal(r.take(len(preamble)), preamble) {
		refuse("it is a component, or a later version of WebAssembly, and not a core module")
	}
	m := &rewriter{memoryPages: memoryMiB * pagesPerMiB, pause: pause, start: -1}
	m.rewrite(split(&r))
	return &m.Module, nil
}
