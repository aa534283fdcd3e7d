package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/report"
)

// Container is a running container, or a node's reservation for one.
type Container struct {
	App  *App
	Ask  *Ask
	Node *Node
	Size *resource.Vector `checkpoint:"share"`
	// ID counts an attempt's containers from 1. A reservation takes one, and keeps it when it is met.
	ID      int64
	StartMs int64
	// Reserved is true until the container runs, and Ended once it is gone.
	Reserved, Ended bool
	// Borrowed marks an unlabelled ask's container on a labelled node.
	Borrowed bool
	// WasReserved marks a container that began as a reservation, and Moved one whose reservation changed nodes.
	WasReserved, Moved bool
	// Doomed is the scheduler's to set, on a container that it means to preempt.
	Doomed bool
	// ShortNamed is the scheduler's to set, on a container that knows its queue only by a short name.
	ShortNamed bool

	// slot is the container's place in its app's list.
	slot int
	// task is the AM's to keep.
	task int64
}

func (s *Sim) newContainer(ask *Ask, node *Node) *Container {
	ask.App.lastContainerID++
	return &Container{
		App: ask.App, Ask: ask, Node: node, Size: ask.Size, ID: ask.App.lastContainerID,
		StartMs: s.now.timeMs, Borrowed: ask.Partition != node.Partition,
	}
}

// Allocate runs one of the ask's containers on a node. If the node is reserved
// for the ask, this meets the reservation.
func (s *Sim) Allocate(ask *Ask, node *Node) *Container {
	return s.allocate(ask, node, node.Reservation)
}

// AllocateBeside is Allocate, but leaves the node's reservation standing whoever holds it.
func (s *Sim) AllocateBeside(ask *Ask, node *Node) *Container { return s.allocate(ask, node, nil) }

func (s *Sim) allocate(ask *Ask, node *Node, reservation *Container) *Container {
	s.Changed()
	app, c := ask.App, reservation
	if c != nil && c.Ask == ask {
		s.vacate(node)
		c.Reserved, c.StartMs = false, s.now.timeMs
		s.post(app, node.Partition, c.Size, entry{reserved: -1, allocated: 1})
	} else {
		c = s.newContainer(ask, node)
		s.post(app, node.Partition, c.Size, entry{used: 1, allocated: 1})
	}
	s.addPending(ask, -1)
	s.totals.containers++
	s.totals.addRunning(c.Size, 1, s.now.timeMs, len(s.Plan.Types))

	c.slot = len(app.Containers)
	app.Containers = append(app.Containers, c)
	app.mostContainers = max(app.mostContainers, len(app.Containers))
	app.Used.Add(c.Size)
	node.Containers, node.endsMs = append(node.Containers, c), append(node.endsMs, Never)
	node.mostContainers = max(node.mostContainers, len(node.Containers))
	node.Free.Sub(c.Size)
	s.postTags(c, 1)
	s.Review(node)
	s.decideOnContainer(report.Allocate, c)

	if ask.IsAM() {
		s.startMaster(app, s.now.timeMs+beatMs)
		return c
	}
	app.firstTaskMs = min(app.firstTaskMs, s.now.timeMs)
	durationMs, news := app.master.Granted(c, s.now.timeMs)
	if durationMs != Never {
		node.endsMs[len(node.endsMs)-1] = s.now.timeMs + durationMs
		s.wake(node, s.now.timeMs+durationMs)
	}
	if news {
		s.wakeMaster(app, 0)
	}
	return c
}

// Preempt kills a running container.
func (s *Sim) Preempt(c *Container) {
	s.recorder.catchUp(s, s.now.timeMs)
	c.App.preempted++
	for q := c.App.Queue; q != nil; q = q.Parent {
		q.preempted++
	}
	s.release(c, report.Preempt, false)
}

// Recall preempts a task's container of which the AM has not yet heard. YARN then puts the ask back itself.
func (s *Sim) Recall(c *Container) {
	s.Preempt(c)
	s.addPending(c.Ask, 1)
	s.scheduler.Asked(c.App, c.Ask.Pending == 1)
}

func (s *Sim) release(c *Container, kind report.DecisionKind, completed bool) {
	s.Changed()
	app, node := c.App, c.Node
	if s.onLoss != nil && !completed {
		s.noteLoss(c, kind)
	}
	s.spent[app.Spec.User].charge(c, s.now.timeMs, len(s.Plan.Types))
	c.Ended = true
	s.post(app, node.Partition, c.Size, entry{used: -1})
	s.totals.addRunning(c.Size, -1, s.now.timeMs, len(s.Plan.Types))

	last := len(app.Containers) - 1
	app.Containers[c.slot], app.Containers[last].slot = app.Containers[last], c.slot
	app.Containers[last], app.Containers = nil, app.Containers[:last]
	app.Used.Sub(c.Size)
	i := slices.Index(node.Containers, c)
	node.Containers, node.endsMs = slices.Delete(node.Containers, i, i+1), slices.Delete(node.endsMs, i, i+1)
	node.Free.Add(c.Size)
	s.postTags(c, -1)
	node.usedMs = s.now.timeMs
	s.decideOnContainer(kind, c)
	s.scheduler.Released(c)
	s.Review(node)

	if completed {
		s.advancedMs = s.now.timeMs
	}
	if !c.Ask.IsAM() {
		if app.master.Ended(c, completed, s.now.timeMs) {
			s.wakeMaster(app, 0)
		}
	} else if app.firstBeatMs != Never {
		s.orphans = append(s.orphans, app)
	}
}

// Reserve holds an unreserved node for one of the ask's containers.
func (s *Sim) Reserve(ask *Ask, node *Node) *Container {
	s.Changed()
	c := s.newContainer(ask, node)
	c.Reserved, c.WasReserved = true, true
	s.occupy(node, c)
	s.post(ask.App, node.Partition, c.Size, entry{used: 1, reserved: 1})
	s.decideOnContainer(report.Reserve, c)
	return c
}

// Unreserve gives up a node's reservation.
func (s *Sim) Unreserve(node *Node) {
	s.Changed()
	c := node.Reservation
	c.Ended = true
	s.vacate(node)
	s.post(c.App, node.Partition, c.Size, entry{used: -1, reserved: -1})
	s.decideOnContainer(report.Unreserve, c)
	s.scheduler.Released(c)
}

// MoveReservation takes a reservation to an unreserved node of the same partition.
func (s *Sim) MoveReservation(c *Container, to *Node) {
	s.Changed()
	// YARN reserves the new node before it lets go of the old.
	old := *c
	s.vacate(c.Node)
	s.occupy(to, c)
	c.Moved = true
	s.decideOnContainer(report.Reserve, c)
	s.decideOnContainer(report.Unreserve, &old)
}

func (s *Sim) occupy(node *Node, c *Container) {
	c.Node, node.Reservation = node, c
	if c.Ask.Reserved.Add(node.Hash(), node); c.Ask.Reserved.Len() == 1 {
		c.App.reserving.Add(c.Ask.Hash(), c.Ask)
	}
	s.Review(node)
}

func (s *Sim) vacate(node *Node) {
	ask := node.Reservation.Ask
	node.Reservation = nil
	if ask.Reserved.Remove(node); ask.Reserved.Len() == 0 {
		// YARN drops an empty table, and the next one starts small.
		ask.Reserved = java.HashSet[*Node]{}
		ask.App.reserving.Remove(ask)
	}
	s.Review(node)
}

// Move takes an app to another queue, with all that it holds and asks for.
func (s *Sim) Move(app *App, to *Queue) {
	s.Changed()
	s.postHoldings(app, -1)
	app.Queue, app.queuePath = to, to.Path
	s.postHoldings(app, 1)
	s.decideOnApp(report.Move, app)
}

func (s *Sim) postHoldings(app *App, sign int64) {
	for _, c := range app.Containers {
		s.post(app, c.Node.Partition, c.Size, entry{used: sign})
	}
	for _, c := range app.Reservations() {
		s.post(app, c.Node.Partition, c.Size, entry{used: sign, reserved: sign})
	}
	for _, ask := range app.Asks {
		s.post(app, ask.Partition, ask.Size, entry{pending: sign * ask.Pending})
	}
}
