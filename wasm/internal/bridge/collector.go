//go:build wasip1

package bridge

import (
	"runtime"
	"runtime/debug"
)

// A small run needs no collection at all, so the first waits for 32 MiB, and then restores the usual pace.
func init() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// letCollect gives the collector's worker a turn. WebAssembly has one thread and no preemption, so
// a collection would otherwise drag on while the heap has room, and slow every write of a pointer.
func letCollect() { runtime.Gosched() }
