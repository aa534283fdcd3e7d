package jobs

import (
	"context"
	"time"

	"github.com/fairground-sim/fairground/server/internal/store"
)

// watch requeues the runs of workers that have died. River would do so only after a run's whole
// time limit. The time since a heartbeat is measured in this process, so clocks need not agree.
func (p *Pool) watch(ctx context.Context) {
	var firstSeen map[store.ActiveClaim]time.Time
	defer every(ctx, p.LostAfter/4, func(ctx context.Context) {
		// While the database is down no worker can send a heartbeat, so an error resets all the timers.
		claims, _ := p.Store.ActiveClaims(ctx)
		seen, lost := map[store.ActiveClaim]time.Time{}, []store.ActiveClaim{}
		for _, claim := range claims {
			since, known := firstSeen[claim]
			if !known {
				since = time.Now()
			}
			if seen[claim] = since; time.Since(since) >= p.LostAfter {
				lost = append(lost, claim)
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

func (p *Pool) requeue(ctx context.Context, lost []store.ActiveClaim) {
	for _, claim := range lost {
		p.Log.Warn("an evaluation has lost its worker", "evaluation", claim.Evaluation)
		if err := p.Store.Requeue(ctx, claim, p.Queue); err != nil {
			p.Log.Warn("it could not be queued again yet", "evaluation", claim.Evaluation, "error", err)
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
