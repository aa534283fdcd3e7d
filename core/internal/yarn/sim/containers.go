package sim

import (
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
	"github.com/fairground-sim/fairground/core/report"
)

// Allocate runs one of the ask's containers on a node. If the node is reserved for the ask, the reservation becomes
// the container.
func (s *Sim) Allocate(ask *cluster.Ask, node *cluster.Node) *cluster.Container {
	return s.allocate(ask, node, node.Reservation)
}

// AllocateBeside is like Allocate, but always leaves the node's reservation in place.
func (s *Sim) AllocateBeside(ask *cluster.Ask, node *cluster.Node) *cluster.Container {
	return s.allocate(ask, node, nil)
}

func (s *Sim) allocate(ask *cluster.Ask, node *cluster.Node, reservation *cluster.Container) *cluster.Container {
	app, c := ask.App, s.StartContainer(ask, node, reservation)
	s.beats.NodeChanged(node)
	s.log.onContainer(report.Allocate, c)
	if ask.IsAM() {
		s.startMaster(app, s.NowMs+heartbeat.IntervalMs)
		return c
	}
	app.FirstTaskMs = min(app.FirstTaskMs, s.NowMs)
	durationMs, needsBeat := app.Runner.Granted(c, s.NowMs)
	if durationMs != cluster.Never {
		node.EndsMs[len(node.EndsMs)-1] = s.NowMs + durationMs
		s.wakeNode(node, s.NowMs+durationMs)
	}
	if needsBeat {
		s.wakeMaster(app, 0)
	}
	return c
}

// Preempt kills a running container.
func (s *Sim) Preempt(c *cluster.Container) {
	s.CountPreemption(c.App)
	s.release(c, report.Preempt, false)
}

// PreemptUnacquired preempts a task's container that the AM has not yet acquired. YARN then restores the ask itself, in
// AbstractYarnScheduler.recoverResourceRequestForContainer.
func (s *Sim) PreemptUnacquired(c *cluster.Container) {
	s.Preempt(c)
	s.AddPending(c.Ask, 1)
	s.scheduler.Asked(c.App, c.Ask.Pending == 1)
}

// release ends a running container, and tells the scheduler and the AM, as AbstractYarnScheduler.completedContainer
// does.
func (s *Sim) release(c *cluster.Container, kind report.DecisionKind, completed bool) {
	app := c.App
	if s.OnLoss != nil && !completed {
		s.OnLoss(c, lossOf(kind, s.masters[app.Index]))
	}
	s.EndContainer(c)
	s.log.onContainer(kind, c)
	s.scheduler.Released(c)
	s.beats.NodeChanged(c.Node)
	if completed {
		s.progressMs = s.NowMs
	}
	if !c.Ask.IsAM() {
		app.StalledSinceMs = s.NowMs
		if app.Runner.Ended(c, completed, s.NowMs) {
			s.wakeMaster(app, 0)
		}
	} else if s.masters[app.Index].isRunning() {
		s.lostAMs = append(s.lostAMs, app)
	}
}

func lossOf(kind report.DecisionKind, master *master) report.ReasonCode {
	switch {
	case kind == report.Preempt:
		return report.Preempted
	case master.isRunning():
		return report.NodeLost
	}
	return report.AMLost
}

// Reserve holds an unreserved node for one of the ask's containers.
func (s *Sim) Reserve(ask *cluster.Ask, node *cluster.Node) *cluster.Container {
	c := s.StartReservation(ask, node)
	s.beats.NodeChanged(node)
	s.log.onContainer(report.Reserve, c)
	return c
}

// Unreserve gives up a node's reservation.
func (s *Sim) Unreserve(node *cluster.Node) {
	c := s.EndReservation(node)
	s.beats.NodeChanged(node)
	s.log.onContainer(report.Unreserve, c)
	s.scheduler.Released(c)
}

// MoveReservation takes a reservation to an unreserved node of the same partition.
func (s *Sim) MoveReservation(c *cluster.Container, to *cluster.Node) {
	old := *c
	s.ShiftReservation(c, to)
	s.beats.NodeChanged(old.Node)
	s.beats.NodeChanged(to)
	// YARN reserves the new node before it lets go of the old.
	s.log.onContainer(report.Reserve, c)
	s.log.onContainer(report.Unreserve, &old)
}

// Move takes an app to another queue, with all that it holds and asks for.
func (s *Sim) Move(app *cluster.App, to *cluster.Queue) {
	s.SetQueue(app, to)
	s.log.onApp(report.Move, app)
}
