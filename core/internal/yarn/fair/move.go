package fair

import (
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
)

// Move implements sim.Scheduler. As in YARN, the app's AM is taken off the old
// leaf's AM usage and not added to the new one's, from which it is taken again at the end.
func (s *Scheduler) Move(simApp *cluster.App, name string) error {
	a, to := s.apps[simApp.Index], s.queues[s.insideReservable(config.Rooted(name))]
	if to == nil || !to.isLeaf {
		return fmt.Errorf("%q names no leaf queue", name)
	}
	if user := &s.sim.Plan.Users[a.Spec.User]; s.settings.ACLsEnabled && !s.maySubmit(user, config.Rooted(name)) {
		return denial(user, to.path)
	}
	err := s.transfer(a, to)
	if err == nil {
		a.shiftedFrom = ""
	}
	return err
}

// transfer is the scheduler's own part of a move, which is all that the plan follower's go through.
func (s *Scheduler) transfer(a *app, to *queue) error {
	from, wasRunnable := a.leaf, a.runnable
	if to == from {
		s.sim.Move(a.App, to.books)
		return nil
	}
	// The app's own slots still count, so a full user or common ancestor refuses the move.
	var why sim.Refusal
	runnable := s.mayRun(a, to, &why)
	if wasRunnable && !runnable {
		if why.Queue == "" {
			why.Queue = why.User
		}
		return fmt.Errorf("%s is at its limit of %d running apps", why.Queue, why.CountLimit)
	}
	for q := to; wasRunnable && !strings.HasPrefix(from.path, q.path+"."); q = q.parent {
		if !s.fits(new(resource.Sum(q.used, a.Used)), &q.max) {
			return fmt.Errorf("its containers would take %s over its maximum", q.path)
		}
	}

	s.sim.Move(a.App, to.books)
	s.leaveLeaf(a)
	s.charge(from, &a.Used, -1)
	s.charge(to, &a.Used, 1)
	a.leaf = to
	to.wanted.Add(&a.demand)
	to.markStale()
	s.watchReserved(a)
	s.yields.noteRicher(a)
	if runnable {
		s.userSlots(a).RemoveNonRunnable(a)
		s.takeSlots(a)
	} else {
		to.slots.NonRunnable = append(to.slots.NonRunnable, a)
	}
	if wasRunnable {
		s.passOnSlots(a, from)
	}
	return nil
}
