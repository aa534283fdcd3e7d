package jobs

import (
	"context"
	"time"

	"github.com/fairground-sim/fairground/server/internal/store"
)

// watch hands on the runs of workers that have died. River would, but only once a
// run's whole time limit had passed. Silence is timed here, so clocks need not agree.
func (p *Pool) watch(ctx context.Context) {
	var firstSeen map[store.Pulse]time.Time
	defer every(ctx, p.LostAfter/4, func(ctx context.Context) {
		// While the database is away no worker can beat, so an error starts all the counts afresh.
		pulses, _ := p.Store.Pulses(ctx)
		seen, lost := map[store.Pulse]time.Time{}, []store.Pulse{}
		for _, pulse := range pulses {
			since, known := firstSeen[pulse]
			if !known {
				since = time.Now()
			}
			if seen[pulse] = since; time.Since(since) >= p.LostAfter {
				lost = append(lost, pulse)
			}
		}
		firstSeen = seen
		// On a full disk a living worker cannot write its heartbeat either.
		if len(lost) > 0 && p.Store.Ready(ctx) == nil {
			p.requeue(ctx, lost)
		}
		p.finishDeletions(ctx)
	})()
	<-ctx.Done()
}

func (p *Pool) finishDeletions(ctx context.Context) {
	if err := p.Store.FinishDeletions(ctx); err != nil {
		p.Log.Warn("a deletion could not be finished yet", "error", err)
	}
}

func (p *Pool) requeue(ctx context.Context, lost []store.Pulse) {
	for _, pulse := range lost {
		p.Log.Warn("an evaluation has lost its worker", "evaluation", pulse.Evaluation)
		if err := p.Store.Requeue(ctx, pulse, p.Queue); err != nil {
			p.Log.Warn("it could not be queued again yet", "evaluation", pulse.Evaluation, "error", err)
		}
	}
}

// Expire deletes what ended longer ago than the retention, until ctx ends.
func (p *Pool) Expire(ctx context.Context, retention time.Duration) {
	expire := func(ctx context.Context) {
		if deleted, err := p.Store.Expire(ctx, time.Now().Add(-retention)); err != nil && ctx.Err() == nil {
			p.Log.Warn("old evaluations could not be deleted", "error", err)
		} else if deleted > 0 {
			p.Log.Info("deleted old evaluations and sweeps", "count", deleted)
		}
	}
	expire(ctx)
	defer every(ctx, min(max(retention/10, 100*time.Millisecond), 10*time.Minute), expire)()
	<-ctx.Done()
}
