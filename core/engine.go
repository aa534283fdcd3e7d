// Package core is the simulator's public face. An Engine answers requests,
// bytes in and bytes out; Run drives one to a report. The core reads no file,
// clock or network, and gives the same bytes on every platform.
package core

import "context"

// Build names this release of the simulator in reports.
const Build = "0.1.0"

// Engine holds one run. It is not safe for concurrent use.
type Engine struct{ host Host }

// NewEngine returns an Engine with no run loaded.
func NewEngine(host Host) *Engine { return &Engine{host: host} }

// Call implements Carrier.
func (e *Engine) Call(ctx context.Context, request []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return e.Handle(request), nil
}

// Handle answers one Request with one Response, both as JSON.
func (e *Engine) Handle([]byte) []byte {
	return []byte(`{"error":{"kind":"internal","findings":[{"severity":"error","message":"the engine is being written"}]}}`)
}
