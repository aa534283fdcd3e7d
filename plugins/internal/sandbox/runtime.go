// Package sandbox has the parts of running a plugin that are the same on every engine:
// what a module may import and must export, its manifest, its fuel, and the message for each fault.
// plugins/host and the page's host are the two Runtimes under it.
package sandbox

import "cmp"

// Limits bound one plugin. Zero stands for the default.
type Limits struct {
	// ModuleMiB is 32 by default, and MemoryMiB 256.
	ModuleMiB, MemoryMiB int
	// CallFuel is 400 million by default, and RunFuel 500 billion.
	CallFuel, RunFuel int64
}

// OrDefault fills in the defaults.
func (l Limits) OrDefault() Limits {
	return Limits{cmp.Or(l.ModuleMiB, 32), cmp.Or(l.MemoryMiB, 256), cmp.Or(l.CallFuel, 400e6), cmp.Or(l.RunFuel, 500e9)}
}

// A Runtime enforces these limits and costs within a call. web/src/plugins/limits.ts has the same figures.
const (
	MaxAllocatedBytes = 32 << 20
	MaxOutputBytes    = 4 << 20
	MaxLogBytes       = 256 << 10
	MaxVarBytes       = 1 << 20
	// LeastBytes is what a block, a line of the log or a variable counts for at least.
	LeastBytes = 64
	// HostCallFuel is the price of a call to the host, besides a unit for each byte that it handles.
	HostCallFuel = 200
	// SliceFuel is handed to the guest at a time: a few milliseconds' worth.
	SliceFuel = 4 << 20
	// MaxInstances is how many a Runtime keeps. Starting another closes the oldest.
	MaxInstances = 4
)

// Runtime compiles and runs modules for one core. Its errors are the host's own,
// such as a cancellation, except that Load's also say what is wrong with a module.
type Runtime interface {
	Load(module []byte) (*Program, error)
	// Start runs none of the module's code. It returns ErrInvalid if a segment lies out of bounds.
	Start(Launch) (instance int, err error)
	// Call returns a Result that is valid until the next.
	Call(instance int, export string, input []byte, fuel int64) (*Result, error)
}

// Launch is what an instance starts with.
type Launch struct {
	SHA256 string            `json:"sha256"`
	Config map[string]string `json:"config"`
	Seed   uint32            `json:"seed"`
}

// Result is how a call ended.
type Result struct {
	Status int32
	Fuel   int64
	Output []byte
	Remarks
}

// Remarks are the parts of a Result that most calls lack.
type Remarks struct {
	Stop Stop `json:"stop,omitempty"`
	// Detail is the engine's text for a trap, the import that was refused, or the exit status.
	Detail string `json:"detail,omitempty"`
	// Error is what the plugin gave to error_set.
	Error []byte  `json:"error,omitempty"`
	Log   []Entry `json:"log,omitempty"`
}

// Entry is a message or, at the levels stdout and stderr, a piece of a stream.
type Entry struct {
	Level string `json:"level"`
	Text  []byte `json:"text"`
}

// Stop is why a call did not return.
type Stop string

const (
	OutOfFuel   Stop = "fuel"
	Stack       Stop = "stack"
	Memory      Stop = "memory"
	Table       Stop = "table"
	LogLimit    Stop = "log"
	OutputLimit Stop = "output"
	AllocLimit  Stop = "alloc"
	VarLimit    Stop = "vars"
	Network     Stop = "network"
	File        Stop = "file"
	BadAddress  Stop = "address"
	Exit        Stop = "exit"
	Trap        Stop = "trap"
)
