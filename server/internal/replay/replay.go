// Package replay keeps the latest stored runs alive, so that another moment of
// one costs a replay from a checkpoint, and not the whole run.
package replay

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/store"
)

const (
	kept    = 2
	keptFor = time.Minute
)

// Shelf is safe for concurrent use.
type Shelf struct {
	Store  *store.Store
	Engine engine.Engine

	mutex sync.Mutex
	// idle has the most recently used last. A run is off the shelf while in use.
	idle []*run
}

// run is a core that has run an evaluation to its end.
type run struct {
	id      string
	carrier core.Carrier
	report  *report.Report
	// stop interrupts the core and its plugins. close also frees it, and so must not come during a call.
	stop, close func()
	expiry      *time.Timer
}

// Use calls ask with a core that has run e, which must be done, with checkpoints.
func Use[T any](ctx context.Context, s *Shelf, e *store.Evaluation, ask func(core.Carrier, *report.Report) (T, error)) (answer T, err error) {
	r := s.take(func(r *run) bool { return r.id == e.ID })
	if r == nil {
		if r, err = s.start(ctx, e); err != nil {
			return answer, err
		}
	}
	defer context.AfterFunc(ctx, r.stop)()
	if r.report == nil {
		err = s.repeat(ctx, r, e)
	}
	if err == nil {
		answer, err = ask(r.carrier, r.report)
	}
	if ctx.Err() != nil || r.report == nil || err != nil && problem.Of(err).Status != http.StatusBadRequest {
		r.close()
	} else {
		s.put(r)
	}
	return answer, err
}

// start holds an engine's core beyond the call that lends it.
func (s *Shelf) start(ctx context.Context, e *store.Evaluation) (*run, error) {
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, stop)()
	lent, closed, ended := make(chan core.Carrier), make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- s.Engine(life, func(carrier core.Carrier) error {
			lent <- carrier
			<-closed
			return nil
		})
	}()
	select {
	case carrier := <-lent:
		return &run{id: e.ID, carrier: carrier, stop: stop, close: func() { stop(); close(closed) }}, nil
	case err := <-ended:
		stop()
		return nil, err
	}
}

func (s *Shelf) repeat(ctx context.Context, r *run, e *store.Evaluation) error {
	input, err := s.Store.Load(ctx, &e.Input)
	if err != nil {
		return err
	}
	input.Checkpoints = true
	repeated, err := core.Run(ctx, r.carrier, input, nil)
	if err != nil {
		return err
	} else if repeated.Digest != e.Digest {
		return problem.New(http.StatusConflict, "other-build", "build %s made this result, and this server's would decide otherwise; submit it again", e.Build)
	}
	r.report = repeated
	return nil
}

func (s *Shelf) take(wanted func(*run) bool) *run {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i := slices.IndexFunc(s.idle, wanted)
	if i < 0 {
		return nil
	}
	r := s.idle[i]
	r.expiry.Stop()
	s.idle = slices.Delete(s.idle, i, i+1)
	return r
}

func (s *Shelf) put(r *run) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r.expiry = time.AfterFunc(keptFor, func() {
		if s.take(func(other *run) bool { return other == r }) != nil {
			r.close()
		}
	})
	if s.idle = append(s.idle, r); len(s.idle) > kept {
		s.idle[0].expiry.Stop()
		s.idle[0].close()
		s.idle = slices.Delete(s.idle, 0, 1)
	}
}
