// Package reservation is the twin of YARN's reservation system, for both schedulers.
//
// A plan (plan.go) holds what is booked in one reservable queue, as curves of resources over time (curve.go).
// A request is first validated (validate.go). An agent (agent.go) then finds a place for it, and the sharing policy
// (policy.go) accepts or refuses that place. The plan follower (follower.go) makes and sizes a queue for each
// reservation when its time comes. If the queue shrinks, the replanner (replanner.go) drops reservations.
//
// The comments name the classes and methods of Hadoop 3.4.2. "Plan" always means YARN's Plan here.
package reservation

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

const (
	never = cluster.Never
	// epochMs is the Unix time at which a run starts, which is the start of a day and of a week.
	// A plan keeps Unix times, because YARN aligns steps and recurrences to them.
	epochMs = 1_700_092_800_000
)

// plan is what is booked in one reservable queue (InMemoryPlan). Its times are Unix times.
type plan struct {
	path  string
	rules Rules
	sharedSettings
	calc                   yarn.Calculator
	types                  resource.Types `checkpoint:"share"`
	capacity, maxContainer resource.Vector

	// bookings are in order of their windows.
	bookings []*booking
	// load sums all the bookings, and users sums those of each user.
	load
	users map[int]*load

	// current lists the bookings whose windows are open. It is valid until staleMs.
	current []*booking
	staleMs int64
	// archiveMs is when a booking is next due to be forgotten.
	archiveMs int64
}

// load sums bookings. Once has those that do not recur. Recurring covers one max-periodicity, and repeats for ever.
type load struct{ once, recurring curve }

// booking is an accepted reservation with its place in the plan (ReservationAllocation). It never changes.
type booking struct {
	index, user          int
	window               span
	periodMs, acceptedMs int64
	// shape is what it holds over time. If it recurs, the times count from the start of a period.
	shape curve
	// lostTail says that YARN has dropped the part that ran over the end of a period.
	lostTail bool
}

// Frozen implements checkpoint.Freezable.
func (b *booking) Frozen() bool { return true }

// during is what the booking takes over s. The nil booking takes nothing.
func (b *booking) during(s span) curve {
	switch {
	case b == nil:
		return nil
	case b.periodMs > 0:
		return b.shape.repeated(b.periodMs, s)
	}
	return b.shape.within(s)
}

// due is what the follower gives the booking at that time (InMemoryReservationAllocation.getResourcesAtTime).
// In YARN that is nothing after the first window, even if it recurs.
func (b *booking) due(timeMs int64) resource.Vector {
	if timeMs < b.window.startMs || timeMs >= b.window.endMs {
		return resource.Vector{}
	}
	return b.during(span{timeMs, timeMs}).at(timeMs)
}

// openAt reports whether one of the booking's windows is open, and until when neither that nor what is due changes.
func (b *booking) openAt(timeMs int64) (open bool, untilMs int64) {
	window := b.window
	switch {
	case timeMs < window.startMs:
		return false, window.startMs
	case b.periodMs == 0 && timeMs >= window.endMs:
		return false, never
	case b.periodMs > 0:
		window = window.shifted((timeMs - window.startMs) / b.periodMs * b.periodMs)
		// YARN takes a window that fills the whole period for an empty one.
		if timeMs >= window.endMs || window.endMs-window.startMs == b.periodMs {
			return false, window.startMs + b.periodMs
		}
	}
	return true, min(window.endMs, b.during(window).nextChange(timeMs))
}

func byWindow(a, b *booking) int {
	return cmp.Or(
		cmp.Compare(a.window.startMs, b.window.startMs),
		cmp.Compare(a.window.endMs, b.window.endMs),
		a.index-b.index,
	)
}

// insert is InMemoryPlan.addReservation, after the policy has agreed.
func (p *plan) insert(b *booking) {
	i, _ := slices.BinarySearchFunc(p.bookings, b, byWindow)
	p.bookings = slices.Insert(p.bookings, i, b)
	p.archiveMs = min(p.archiveMs, b.window.endMs+p.rules.lookBackMs())
	p.addLoad(b, 1)
}

// remove is InMemoryPlan.removeReservation.
func (p *plan) remove(b *booking) {
	i, _ := slices.BinarySearchFunc(p.bookings, b, byWindow)
	p.bookings = slices.Delete(p.bookings, i, i+1)
	p.addLoad(b, -1)
	// A curve of one step holds nothing, and YARN forgets it (InMemoryPlan.gcUserRLEResourceAllocation).
	own := p.users[b.user]
	for _, c := range []*curve{&own.once, &own.recurring} {
		if len(*c) == 1 {
			*c = nil
		}
	}
}

// holds reports whether a booking is still in the plan.
func (p *plan) holds(b *booking) bool {
	i, found := slices.BinarySearchFunc(p.bookings, b, byWindow)
	return found && p.bookings[i] == b
}

// addLoad adds a booking that many times to the plan's load and to its user's
// (InMemoryPlan.incrementAllocation and decrementAllocation).
func (p *plan) addLoad(b *booking, times int64) {
	if p.users[b.user] == nil {
		p.users[b.user] = &load{}
	}
	p.staleMs = 0
	for _, l := range []*load{&p.load, p.users[b.user]} {
		if b.periodMs > 0 {
			p.addRecurringLoad(l, b, times)
			continue
		}
		for _, each := range b.shape.blocks() {
			l.once.add(&each, times)
		}
	}
}

func (p *plan) addRecurringLoad(l *load, b *booking, times int64) {
	var cycle curve
	for _, each := range b.shape.blocks() {
		// YARN never gives back a recurring block that has a custom resource.
		standard := resource.Vector{each.amount[resource.Memory], each.amount[resource.VCores]}
		if times > 0 || each.amount == standard {
			cycle.add(&each, times)
		}
	}
	if len(cycle) > 0 {
		whole := span{0, p.maxPeriodMs}
		l.recurring = combine(l.recurring, cycle.repeated(b.periodMs, whole), whole, resource.Sum)
	}
}

// sum is all that a load holds over s (InMemoryPlan.getCumulativeLoadOverTime).
func (p *plan) sum(l *load, s span) curve {
	if l == nil {
		return nil
	}
	return overlay(l.once, l.recurring.repeated(p.maxPeriodMs, s), s, resource.Sum)
}

// open lists the bookings whose windows are open (InMemoryPlan.getReservationsAtTime),
// and says until when nothing about them changes.
func (p *plan) open(timeMs int64) (open []*booking, untilMs int64) {
	untilMs = never
	for _, b := range p.bookings {
		isOpen, changeMs := b.openAt(timeMs)
		untilMs = min(untilMs, changeMs)
		if isOpen {
			open = append(open, b)
		} else if b.window.startMs > timeMs {
			break
		}
	}
	return open, untilMs
}

// archive forgets the bookings that the policy no longer looks back to (InMemoryPlan.archiveCompletedReservations).
// As in YARN, that includes recurring ones, counted from their first deadline.
func (p *plan) archive(nowMs int64) {
	if nowMs < p.archiveMs {
		return
	}
	var old []*booking
	p.archiveMs = never
	for _, b := range p.bookings {
		dueMs := b.window.endMs + p.rules.lookBackMs()
		if dueMs <= nowMs {
			old = append(old, b)
			continue
		}
		p.archiveMs = min(p.archiveMs, dueMs)
		if b.window.startMs >= p.archiveMs {
			break
		}
	}
	for _, b := range old {
		p.remove(b)
	}
}
