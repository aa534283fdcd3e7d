package fair

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
)

// mayRun checks maxRunningApps for the app's user, and from that leaf up.
func (s *Scheduler) mayRun(a *app, leaf *queue, why *sim.Refusal) bool {
	return yarn.CanRunApp(leaf, s.userSlots(a), s.userName(a), why)
}

func (s *Scheduler) takeSlots(a *app) {
	a.runnable, a.leaf.runnable = true, append(a.leaf.runnable, a)
	s.countRunning(a, 1)
}

func (s *Scheduler) giveUpSlots(a *app) {
	a.runnable, a.leaf.runnable = false, remove(a.leaf.runnable, a)
	s.countRunning(a, -1)
}

// countRunning has a queue's share divided anew when it wakes or falls idle.
func (s *Scheduler) countRunning(a *app, change int) {
	s.userSlots(a).Running += change
	a.leaf.markForDivision()
	for q := a.leaf; q != nil; q = q.parent {
		wasIdle := q.slots.Running == 0
		if q.slots.Running += change; q.parent != nil && (wasIdle || q.slots.Running == 0) {
			q.parent.markForDivision()
		}
	}
	s.relist(a, false)
}

// passOnSlots follows a runnable app's leaving a leaf.
func (s *Scheduler) passOnSlots(a *app, from *queue) {
	heirs := yarn.CandidatesAfterRemoval(from, s.userSlots(a))
	s.unpark(heirs, len(heirs))
}

// unparkAll follows a reload, which may have raised any limit.
func (s *Scheduler) unparkAll() { s.unpark(yarn.CandidatesUnder[*app](s.root), math.MaxInt) }

// unpark gives slots to at most that many apps, oldest first.
func (s *Scheduler) unpark(lists [][]*app, most int) {
	for a := range yarn.OldestFirst(lists, func(a *app) int64 { return a.AttemptMs }) {
		if !a.runnable && s.mayRun(a, a.leaf, nil) {
			a.leaf.slots.RemoveNonRunnable(a)
			s.userSlots(a).RemoveNonRunnable(a)
			s.takeSlots(a)
			if most--; most == 0 {
				break
			}
		}
	}
}
