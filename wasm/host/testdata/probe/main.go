//go:build wasip1

// Command probe is a guest with core.wasm's bridge that misbehaves on request.
package main

import (
	"bytes"
	"fmt"

	"github.com/fairground-sim/fairground/wasm/internal/bridge"
)

var (
	calls int
	kept  [][]byte
)

func init() { bridge.Handle = handle }

func handle(request []byte) []byte {
	calls++
	verb, rest, _ := bytes.Cut(request, []byte(" "))
	switch string(verb) {
	case "count":
		return fmt.Append(nil, calls)
	case "policy":
		answer, err := bridge.Policy(rest)
		return fmt.Appendf(nil, "%q %v", answer, err)
	case "spin":
		_, _ = bridge.Policy(nil)
		for {
			bridge.Pause()
		}
	case "hoard":
		for {
			kept = append(kept, make([]byte, 1<<20))
		}
	case "churn":
		// Over half of a 64 MiB cap stays live, so the default pacing would pass it.
		kept = make([][]byte, 34)
		for i := range 300 {
			kept[i%len(kept)] = make([]byte, 1<<20)
		}
	case "panic":
		panic(string(rest))
	}
	return request
}

func main() {}
