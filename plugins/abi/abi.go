// Package abi is the wire format between Fairground and a plugin, which
// docs/dev/plugin-abi.md specifies. A Client turns calls of package policy into
// bytes, and a Server, inside the plugin, turns them back. Each remembers what has
// been sent, so that only changes need to be sent again.
package abi

import "github.com/fairground-sim/fairground/core/policy"

// Version is the format that this package speaks.
const Version = 1

// The hooks, by the names under which a module exports them.
const (
	Place = "place"
	Pick  = "pick"
	Share = "share"
)

// Manifest is what the export "manifest" answers, as JSON.
type Manifest struct {
	Name string `json:"name"`
	ABI  int    `json:"abi"`
	// Hooks lists the exported hooks that are meant to be called. Without it, all are.
	Hooks  []string       `json:"hooks,omitempty"`
	Params []policy.Param `json:"params,omitempty"`
	// IntervalMs is how often share is called. Zero means each second.
	IntervalMs int64 `json:"intervalMs,omitempty"`
}
