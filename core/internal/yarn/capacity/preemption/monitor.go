// Package preemption is the CapacityScheduler's monitor. Each round it works out
// what every queue should hold (ideal.go), and has its selectors pick victims:
// for a queue's priority (priority.go), for reserved nodes (reserved.go), from
// queues over their share (between.go), and within a leaf (within.go). A victim
// that is picked again after the wait is killed.
package preemption

import (
	"maps"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
)

// Scheduler is what the monitor needs to know of the scheduler, and to have it do.
type Scheduler interface {
	Queue(q *config.Queue) Queue
	// KillableOn sums the node's containers that lazy preemption has condemned.
	KillableOn(node *cluster.Node) resource.Vector
	// MarkKillable makes a container killable. IsKillable reports whether its queues know that.
	MarkKillable(c *cluster.Container)
	IsKillable(c *cluster.Container) bool
}

// Queue is one of the scheduler's queues. All but Usage and Killable concern leaves.
type Queue interface {
	State() *cluster.Queue
	Killable(partition int) resource.Vector
	// Pending is what is pending within the users' limits, with and without the asks that hold a node.
	Pending(partition int) (all, unreserved resource.Vector)
	// UsedCapacity is use over guarantee.
	UsedCapacity(partition int) float32
	// Reorder brings a fair order up to date. That can make an app active, whose asks count from the next round.
	Reorder() (activated bool)
	// Apps lists the runnable apps, first served first.
	Apps() []App
	// User returns what an app's user holds, and may hold were the leaf split between all its users.
	User(app *cluster.App, partition int) (used, limit resource.Vector)
}

// App is an app in its leaf.
type App struct {
	*cluster.App
	Priority int
	// Active is false while an AM limit holds the app back.
	Active   bool
	AMCharge resource.Vector
}

// Monitor is what lasts from one round to the next.
type Monitor struct {
	Options Options
	// markedMs is when each victim was first picked.
	markedMs map[*cluster.Container]int64
}

// Round runs the monitor once. It reports whether time alone could make a later round act.
func (m *Monitor) Round(s *sim.Sim, tree *config.Tree, scheduler Scheduler) (waitsOnTime bool) {
	r := newRound(s, tree, scheduler, &m.Options)
	r.selectCandidates()
	if m.Options.observeOnly {
		return r.waitsOnTime
	}
	for _, c := range r.unreserve {
		if !c.Ended {
			s.Unreserve(c.Node)
		}
	}
	if r.failed {
		return r.waitsOnTime
	}
	if m.markedMs == nil {
		m.markedMs = map[*cluster.Container]int64{}
	}
	for _, list := range r.lists {
		for _, c := range inHashOrder(list.victims) {
			if markedMs, marked := m.markedMs[c]; !marked {
				m.markedMs[c] = s.Now()
			} else if s.Now()-markedMs >= list.waitMs {
				delete(m.markedMs, c)
				r.kill(c)
			}
		}
	}
	maps.DeleteFunc(m.markedMs, func(c *cluster.Container, markedMs int64) bool {
		return c.Ended || markedMs+2*m.Options.waitMs < s.Now()
	})
	return r.waitsOnTime || len(m.markedMs)+len(r.selected) > 0
}

func (r *round) kill(c *cluster.Container) {
	switch {
	case c.Ended:
	case r.options.Lazy:
		r.scheduler.MarkKillable(c)
	case c.Reserved || r.selectedAsReservation[c]:
		// YARN lists a borrower under the reservation from which it came, and killing that leaves it running.
		if reservation := c.Node.Reservation; reservation != nil && reservation.Ask == c.Ask {
			r.sim.Unreserve(c.Node)
		}
	default:
		r.sim.Preempt(c)
	}
}
