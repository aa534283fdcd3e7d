package fair

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
)

// Destination implements sim.QueuePlacer. An app that the rules reject keeps the queue that it asked for.
func (s *Scheduler) Destination(app *workload.App) string {
	asked := cmp.Or(app.Queue, config.DefaultQueue)
	path, _ := s.place(asked, &s.sim.Plan.Users[app.User])
	return cmp.Or(path, asked)
}
