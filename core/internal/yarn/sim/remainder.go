package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/scenario"
)

// QueuePlacer is a Scheduler with placement rules.
type QueuePlacer interface {
	// Destination names the queue for an app, whether or not that would take it. It changes nothing.
	Destination(app *workload.App) string
}

func (s *Sim) destination(app *workload.App) string {
	if placer, ok := s.scheduler.(QueuePlacer); ok {
		return placer.Destination(app)
	}
	return app.Queue
}

// Remainder tells what the run has not reached.
func (s *Sim) Remainder() (rest record.Remainder) {
	for i, app := range s.Apps {
		if app == nil {
			spec := &s.Plan.Apps[i]
			due := record.Unsubmitted{Name: spec.Name, User: s.Plan.Users[spec.User].Name, Queue: s.destination(spec)}
			rest.Unsubmitted = append(rest.Unsubmitted, due)
		}
	}
	wasStopped := !s.done || s.options.UntilMs != cluster.Never || s.isLivelocked()
	rest.CanChange = wasStopped && (s.Timers.awaitsArrivals() || s.awaitsLifetime() || slices.ContainsFunc(s.Apps, s.hasWorkLeft))
	return rest
}

func (s *Sim) awaitsLifetime() bool {
	return slices.ContainsFunc(s.Timers.agenda, func(timer moment) bool {
		return timer.phase() == lifetimePhase && s.Apps[timer.index()].Live()
	})
}

// hasWorkLeft is false for a service that holds all that it wants, for ever.
func (s *Sim) hasWorkLeft(app *cluster.App) bool {
	if app == nil || !app.Live() {
		return false
	}
	ends := func(c *cluster.Container) bool {
		return !c.Ask.IsAM() && c.Ask.Spec.DurationMs != int64(scenario.Forever)
	}
	return len(app.Asks) > 0 || s.masters[app.Index].nextBeatMs != cluster.Never || slices.ContainsFunc(app.Containers, ends)
}
