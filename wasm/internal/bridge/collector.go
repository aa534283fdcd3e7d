//go:build wasip1

package bridge

import (
	"runtime"
	"runtime/debug"
)

// A small run needs no garbage collection, so the first one is delayed until 32 MiB. Later ones use the usual setting.
func init() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// letCollect gives the collector's worker a turn. WebAssembly has one thread and no preemption, so
// a collection would otherwise stay unfinished while the heap has room, and slow every write of a pointer.
func letCollect() { runtime.Gosched() }
