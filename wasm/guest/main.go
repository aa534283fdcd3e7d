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
	"errors"
	"unsafe"

	"github.com/fairground-sim/fairground/core"
)

var (
	engine = core.NewEngine(core.Host{Pause: pause, Policy: callPolicy})
	// These keep the buffers alive while the host holds their addresses.
	received, answer []byte
)

//go:wasmexport request
func request(size uint32) unsafe.Pointer {
	received, answer = make([]byte, size), nil
	return address(received)
}

//go:wasmexport handle
func handle() uint32 {
	answer = engine.Handle(received)
	received = nil
	return uint32(len(answer))
}

//go:wasmexport response
func response() unsafe.Pointer { return address(answer) }

//go:wasmimport fairground pause
func pause()

// policyCall returns the length of the policy's answer or, negated, of the text of its error.
//
//go:wasmimport fairground policy_call
func policyCall(call unsafe.Pointer, size uint32) int32

// policyAnswer has the host copy that answer or text into the guest.
//
//go:wasmimport fairground policy_answer
func policyAnswer(into unsafe.Pointer)

func callPolicy(call []byte) ([]byte, error) {
	size := policyCall(address(call), uint32(len(call)))
	reply := make([]byte, max(size, -size))
	policyAnswer(address(reply))
	if size < 0 {
		return nil, errors.New(string(reply))
	}
	return reply, nil
}

func address(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

func main() {}
