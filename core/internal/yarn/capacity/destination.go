package capacity

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/placement"
)

// Destination implements sim.QueuePlacer. An app that the rules reject keeps the queue that it asked for.
func (s *Scheduler) Destination(app *workload.App) string {
	asked := cmp.Or(app.Queue, placement.DefaultQueue)
	path, _ := s.tree.Rules.Place(s.tree, &s.sim.Plan.Users[app.User], app.Name, asked)
	return cmp.Or(path, asked)
}
