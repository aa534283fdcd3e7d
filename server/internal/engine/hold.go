package engine

import (
	"context"

	"github.com/fairground-sim/fairground/core"
)

// Held is a core that outlives the request that started it. It must be closed.
type Held struct {
	core.Carrier
	// Interrupt stops the core and its plugins for good. It may be called at any time.
	Interrupt func()
	closed    chan struct{}
}

// Hold starts a core, and keeps the engine's call open in a goroutine until Close. ctx bounds only the start.
func Hold(ctx context.Context, e Engine) (*Held, error) {
	lifetime, interrupt := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, interrupt)()
	started, closed, ended := make(chan core.Carrier), make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- e(lifetime, func(carrier core.Carrier) error {
			started <- carrier
			<-closed
			return nil
		})
	}()
	select {
	case carrier := <-started:
		return &Held{Carrier: carrier, Interrupt: interrupt, closed: closed}, nil
	case err := <-ended:
		interrupt()
		return nil, err
	}
}

// Close frees the core. It must not be in a call.
func (h *Held) Close() {
	h.Interrupt()
	close(h.closed)
}
