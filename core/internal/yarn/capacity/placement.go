package capacity

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// proposal is what an app would do with the node on offer.
type proposal struct {
	app *app
	ask *cluster.Ask
	// reserve says that the ask does not fit yet, and would hold the node.
	reserve bool
	// trade is a node whose reservation the app gives up for this one.
	trade *cluster.Node
	// victims are the killable containers whose room the proposal needs.
	victims   []*cluster.Container
	closeness yarn.Closeness
}

// offerApp tries the app's most urgent ask for the partition, and no other.
// Excess is how far over its limit the user is.
func (s *Scheduler) offerApp(a *app, o *offer, headroom, excess *resource.Vector) answer {
	options := &s.tree.Options
	if o.borrowing && a.AwaitsAM() && !options.AMsBorrow {
		return declined
	}
	for _, ask := range a.Asks {
		if ask.Partition != o.wanted() || s.isForbidden(ask, o.node) || !options.ContinueLooking && !s.mayTakeAnotherNode(a, ask) {
			continue
		}
		if !s.fitsHeadroom(a, ask, o.partition, headroom) {
			return blocked
		}
		if !s.hasWaitedToBorrow(ask, o.borrowing) {
			return declined
		}
		if s.sim.Hooks.HasPlacement() {
			if result, decisive := s.steer(a, ask, o, headroom, excess); decisive {
				return result
			}
		}
		s.outcome.AnyNode = false
		s.countMissed(ask)
		o.proposal = proposal{app: a, ask: ask, closeness: yarn.ClosenessOf(ask, o.node)}
		if !s.acceptsCloseness(ask, &o.closeness) || !s.fitOnNode(o, headroom, excess) {
			return declined
		}
		s.resetMissed(o)
		return proposed
	}
	return declined
}

// fitsHeadroom lets an app count its own reservations as room.
func (s *Scheduler) fitsHeadroom(a *app, ask *cluster.Ask, partition int, headroom *resource.Vector) bool {
	room := *headroom
	if s.tree.Options.ContinueLooking {
		room.Add(&a.reserved[partition])
	}
	return s.calc.Fits(ask.Size, &room)
}

// fitOnNode settles whether the proposal is to run now or to reserve, or that there is none.
func (s *Scheduler) fitOnNode(o *offer, headroom, excess *resource.Vector) bool {
	ask, node, continueLooking := o.ask, o.node, s.tree.Options.ContinueLooking
	if !s.calc.Fits(ask.Size, &node.Capacity) {
		return false
	}
	overdraft := resource.Diff(*ask.Size, *headroom)
	mustFree := s.calc.Greater(&s.sim.Total, &overdraft, excess)
	isOver := continueLooking && s.calc.AnyPositive(mustFree)
	if !s.calc.Fits(ask.Size, &node.Free) {
		if o.victims = s.victimsFor(o.app.leaf, ask, node); o.victims == nil {
			o.reserve = true
			return !isOver && s.mayTakeAnotherNode(o.app, ask)
		}
	}
	if !isOver {
		if !continueLooking || s.mayTakeAnotherNode(o.app, ask) {
			return true
		}
		mustFree = ask.Size
	}
	for reserved := range ask.Reserved.All() {
		if s.calc.Fits(mustFree, reserved.Reservation.Size) {
			o.trade = reserved
			return true
		}
	}
	return false
}

// mayTakeAnotherNode lets an ask hold more nodes than it has containers pending
// once its reservations have starved, and the smaller the ask, the sooner.
func (s *Scheduler) mayTakeAnotherNode(a *app, ask *cluster.Ask) bool {
	reserved := int64(ask.Reserved.Len())
	if ask.Pending > reserved {
		return true
	}
	largest := &a.leaf.conf.MaxAllocation
	aboveMinimum := resource.Diff(*largest, *s.minAllocation())
	smallness := 1 - min(s.calc.Ratio(ask.Size, largest), s.calc.Ratio(&aboveMinimum, largest))
	starvation := java.Int(float64(float32(float32(ask.Counters.ReReservations) / float32(reserved) * smallness)))
	if int64(starvation)+ask.Pending > reserved {
		return true
	}
	if smallness > 0 {
		s.bePatient(java.Long(math.Ceil(float64(reserved+1) / float64(smallness))))
	}
	return false
}

// bePatient notes that a refusal may turn, with no other change, within that many seconds.
func (s *Scheduler) bePatient(seconds int64) {
	const longest = 1 << 24
	s.particulars++
	s.outcome.AnyNode, s.outcome.WaitS = false, max(s.outcome.WaitS, min(seconds, longest))
}
