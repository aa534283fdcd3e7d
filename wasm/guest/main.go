//go:build wasip1

// Command guest is core.wasm: one core.Engine behind three exports. A host
// calls _initialize once and then, for each request,
//
//	request(size)  and writes the request at the address returned,
//	handle()       which returns the length of the response,
//	response()     and reads the response at the address returned.
//
// Memory may grow during any call, so a host takes a new view of it after each.
package main

import (
	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/wasm/internal/bridge"
)

func init() {
	bridge.Handle = core.NewEngine(core.Host{Pause: bridge.Pause}).Handle
}

func main() {}
