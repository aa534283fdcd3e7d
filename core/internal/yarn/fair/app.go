package fair

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// app is the scheduler's own state for one attempt of an app.
type app struct {
	*cluster.App
	leaf *queue
	// shiftedFrom is the leaf from which the plan follower took the app. YARN goes on checking its asks against that one.
	shiftedFrom string
	// name is the end of YARN's id for the app, which breaks ties as text.
	name              string
	runnable, stopped bool
	// hasAM says that the attempt has got its AM, or needs none.
	hasAM bool

	// demand, weight and share are as of the last update.
	demand resource.Vector
	weight float32
	share  resource.Vector
	stale  bool

	rank rank
	// listed says that the app is in its leaf's starting or asking.
	listed bool
	appetite

	// reserved lists the nodes that the attempt has reserved.
	reserved []*cluster.Node
	// wishes has one for each stage that has named hosts or racks.
	wishes map[int]*wish

	hunger
}

func (a *app) isAsking() bool { return a.runnable && len(a.Asks) > 0 }

// AttemptStarted implements sim.Scheduler.
func (s *Scheduler) AttemptStarted(simApp *cluster.App) {
	a := &app{App: simApp, leaf: s.apps[simApp.Index].leaf, name: fmt.Sprintf("%04d", simApp.ID), hasAM: simApp.Spec.AM == nil}
	a.shiftedFrom, s.apps[a.Index] = s.apps[a.Index].shiftedFrom, a
	if !a.hasAM {
		// YARN rounds the AM's ask again for each attempt, under the limits of the moment.
		a.AM.Size = s.normalize(a.AM.Size, s.maxAllocation(a.leaf))
	}
	a.weight, a.atFairShare, a.smallest = s.weightOf(a), &clock{s.sim.Now()}, noAsk()
	var isSet bool
	if a.amMayDie, isSet = s.options.preemptsAMsIn[a.leaf.path]; !isSet {
		a.amMayDie = s.options.preemptsAMs
	}
	if s.mayRun(a, a.leaf, nil) {
		s.takeSlots(a)
	} else {
		user := s.userSlots(a)
		a.leaf.slots.NonRunnable, user.NonRunnable = append(a.leaf.slots.NonRunnable, a), append(user.NonRunnable, a)
	}
}

// AttemptEnded implements sim.Scheduler.
func (s *Scheduler) AttemptEnded(simApp *cluster.App) {
	a := s.apps[simApp.Index]
	a.stopped = true
	wasRunnable := a.runnable
	s.leaveLeaf(a)
	if wasRunnable {
		s.passOnSlots(a, a.leaf)
	} else {
		s.userSlots(a).RemoveNonRunnable(a)
	}
}

// Ended implements sim.Scheduler.
func (s *Scheduler) Ended(simApp *cluster.App) { s.apps[simApp.Index] = nil }

// leaveLeaf takes an app's demand, AM and slots out of its leaf.
func (s *Scheduler) leaveLeaf(a *app) {
	leaf := a.leaf
	leaf.wanted.Sub(&a.demand)
	leaf.markStale()
	if !a.runnable {
		leaf.slots.RemoveNonRunnable(a)
		return
	}
	if a.hasAM && a.Spec.AM != nil {
		leaf.amUsed.Sub(a.AM.Size)
	}
	s.giveUpSlots(a)
}

// Asked implements sim.Scheduler.
func (s *Scheduler) Asked(simApp *cluster.App, _ bool) {
	a := s.apps[simApp.Index]
	for _, ask := range a.Asks {
		s.noteSize(ask.Size)
		if ask.Spec.Locality != nil {
			s.noteWish(a, ask)
		}
	}
	s.markAppStale(a)
	s.relist(a, true)
	s.watchReserved(a)
}

// noteSize keeps track of what counts as room on a node.
func (s *Scheduler) noteSize(size *resource.Vector) {
	if s.fits(&s.smallest, size) {
		return
	}
	if s.smallest[resource.Memory] == unbounded {
		s.smallest = *size
	}
	s.smallest = resource.Min(s.smallest, *size)
	for _, node := range s.sim.Nodes {
		s.sim.Hints.NodeChanged(node)
	}
}

// Released implements sim.Scheduler.
func (s *Scheduler) Released(c *cluster.Container) {
	a := s.apps[c.App.Index]
	s.yields.forgetNode(c.Node)
	if c.Reserved || c.Node.Reservation != nil {
		s.watch(c.Node)
	}
	if c.Reserved {
		a.reserved = remove(a.reserved, c.Node)
		s.noteEagerness(a)
		return
	}
	if c.MarkedForPreemption {
		a.doomed.Sub(c.Size)
	}
	s.charge(a.leaf, c.Size, -1)
	s.markAppStale(a)
	s.relist(a, false)
}

// charge adds to the usage of a leaf and its ancestors.
func (s *Scheduler) charge(leaf *queue, amount *resource.Vector, times int64) {
	for q := leaf; q != nil; q = q.parent {
		q.used.AddTimes(amount, times)
		s.rerank(q)
	}
}

func (s *Scheduler) userSlots(a *app) *yarn.AppCounts[*app] {
	slots := s.users[a.Spec.User]
	if slots == nil {
		slots = &yarn.AppCounts[*app]{}
		s.users[a.Spec.User] = slots
	}
	slots.Limit = s.file.UserLimit(s.userName(a))
	return slots
}

func (s *Scheduler) userName(a *app) string { return s.sim.Plan.Users[a.Spec.User].Name }
