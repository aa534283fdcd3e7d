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

// Cache is safe for concurrent use.
type Cache struct {
	Store  *store.Store
	Engine engine.Engine

	mutex sync.Mutex
	// idle has the most recently used last. A run is not in this list while it is in use.
	idle []*run
}

// run is a core that has run an evaluation to its end.
type run struct {
	id     string
	core   *engine.Held
	report *report.Report
	expiry *time.Timer
}

// Use calls ask with a core that has run e, which must be done, with checkpoints.
func Use[T any](ctx context.Context, c *Cache, e *store.Evaluation, ask func(core.Carrier, *report.Report) (T, error)) (answer T, err error) {
	r := c.take(func(r *run) bool { return r.id == e.ID })
	if r == nil {
		held, err := engine.Hold(ctx, c.Engine)
		if err != nil {
			return answer, err
		}
		r = &run{id: e.ID, core: held}
	}
	defer context.AfterFunc(ctx, r.core.Interrupt)()
	if r.report == nil {
		err = c.repeat(ctx, r, e)
	}
	if err == nil {
		answer, err = ask(r.core, r.report)
	}
	if ctx.Err() != nil || r.report == nil || err != nil && problem.Of(err).Status != http.StatusBadRequest {
		r.core.Close()
	} else {
		c.put(r)
	}
	return answer, err
}

func (c *Cache) repeat(ctx context.Context, r *run, e *store.Evaluation) error {
	input, err := c.Store.Load(ctx, &e.Input)
	if err != nil {
		return err
	}
	input.Checkpoints = true
	repeated, err := core.Run(ctx, r.core, input, nil)
	if err != nil {
		return err
	} else if repeated.Digest != e.Digest {
		return problem.New(http.StatusConflict, "other-build", "build %s made this result, and this server's would decide otherwise; submit it again", e.Build)
	}
	r.report = repeated
	return nil
}

func (c *Cache) take(wanted func(*run) bool) *run {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	i := slices.IndexFunc(c.idle, wanted)
	if i < 0 {
		return nil
	}
	r := c.idle[i]
	r.expiry.Stop()
	c.idle = slices.Delete(c.idle, i, i+1)
	return r
}

func (c *Cache) put(r *run) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	r.expiry = time.AfterFunc(keptFor, func() {
		if c.take(func(other *run) bool { return other == r }) != nil {
			r.core.Close()
		}
	})
	if c.idle = append(c.idle, r); len(c.idle) > kept {
		c.idle[0].expiry.Stop()
		c.idle[0].core.Close()
		c.idle = slices.Delete(c.idle, 0, 1)
	}
}
