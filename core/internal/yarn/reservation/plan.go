// Package reservation is the twin of YARN's reservation system, for both schedulers.
//
// A plan (plan.go) holds what is booked in one reservable queue, as curves
// (curve.go). An agent (agent.go) finds a request its place, the sharing policy
// (policy.go) has the last word, and the follower (follower.go) sizes a queue
// for each reservation as its time comes.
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
	// epochMs is what a plan's clock reads at the start of a run. YARN aligns steps
	// and recurrences to Unix time, in which this is the start of a day and of a week.
	epochMs = 1_700_092_800_000
)

// plan is what is booked in one reservable queue. Its times are those of the plan's clock.
type plan struct {
	path  string
	rules Rules
	tuning
	calc                   yarn.Calculator
	types                  resource.Types `checkpoint:"share"`
	capacity, maxContainer resource.Vector

	// bookings are in order of their windows.
	bookings []*booking
	ledger
	users map[int]*ledger

	// current lists the bookings whose windows are open, and holds until staleMs.
	current []*booking
	staleMs int64
	// archiveMs is when a booking is next due to be forgotten.
	archiveMs int64
}

// ledger sums bookings. Recurring covers one longest period, and repeats for ever.
type ledger struct{ once, recurring curve }

// booking is a request that has its place. It never changes.
type booking struct {
	index, user          int
	window               span
	periodMs, acceptedMs int64
	// shape, if it recurs, is measured from the start of a period.
	shape curve
	// lostTail says that some of what the agent placed has been dropped.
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

// due is what the follower gives the booking. In YARN that is nothing after the
// first window, even if it recurs.
func (b *booking) due(timeMs int64) resource.Vector {
	if timeMs < b.window.startMs || timeMs >= b.window.endMs {
		return resource.Vector{}
	}
	return b.during(span{timeMs, timeMs}).at(timeMs)
}

// openAt reports whether a window is open, and when that or what is due next changes.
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
	return cmp.Or(cmp.Compare(a.window.startMs, b.window.startMs), cmp.Compare(a.window.endMs, b.window.endMs), a.index-b.index)
}

func (p *plan) insert(b *booking) {
	i, _ := slices.BinarySearchFunc(p.bookings, b, byWindow)
	p.bookings = slices.Insert(p.bookings, i, b)
	p.archiveMs = min(p.archiveMs, b.window.endMs+p.rules.lookBackMs())
	p.post(b, 1)
}

func (p *plan) remove(b *booking) {
	i, _ := slices.BinarySearchFunc(p.bookings, b, byWindow)
	p.bookings = slices.Delete(p.bookings, i, i+1)
	p.post(b, -1)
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

func (p *plan) post(b *booking, times int64) {
	if p.users[b.user] == nil {
		p.users[b.user] = &ledger{}
	}
	p.staleMs = 0
	for _, l := range []*ledger{&p.ledger, p.users[b.user]} {
		if b.periodMs > 0 {
			p.postRecurring(l, b, times)
			continue
		}
		for _, each := range b.shape.blocks() {
			l.once.add(&each, times)
		}
	}
}

func (p *plan) postRecurring(l *ledger, b *booking, times int64) {
	var cycle curve
	for _, each := range b.shape.blocks() {
		// YARN never gives back a recurring block that has a custom resource.
		if times > 0 || each.amount == (resource.Vector{each.amount[resource.Memory], each.amount[resource.VCores]}) {
			cycle.add(&each, times)
		}
	}
	if whole := (span{0, p.longestPeriodMs}); len(cycle) > 0 {
		l.recurring = combine(l.recurring, cycle.repeated(b.periodMs, whole), whole, resource.Sum)
	}
}

// sum is all that a ledger holds over s.
func (p *plan) sum(l *ledger, s span) curve {
	if l == nil {
		return nil
	}
	return overlay(l.once, l.recurring.repeated(p.longestPeriodMs, s), s, resource.Sum)
}

// open lists the bookings whose windows are open, and says until when nothing about them changes.
func (p *plan) open(timeMs int64) (open []*booking, untilMs int64) {
	untilMs = never
	for _, b := range p.bookings {
		isOpen, changeMs := b.openAt(timeMs)
		if untilMs = min(untilMs, changeMs); isOpen {
			open = append(open, b)
		} else if b.window.startMs > timeMs {
			break
		}
	}
	return open, untilMs
}

// archive forgets the bookings that the policy no longer looks back to, recurring
// ones too.
func (p *plan) archive(nowMs int64) {
	if nowMs < p.archiveMs {
		return
	}
	var old []*booking
	p.archiveMs = never
	for _, b := range p.bookings {
		if dueMs := b.window.endMs + p.rules.lookBackMs(); dueMs <= nowMs {
			old = append(old, b)
		} else if p.archiveMs = min(p.archiveMs, dueMs); b.window.startMs >= p.archiveMs {
			break
		}
	}
	for _, b := range old {
		p.remove(b)
	}
}

// eviction is a booking that the replanner took out, and the moment that was overbooked.
type eviction struct {
	*booking
	timeMs int64
	booked resource.Vector
}

// replan takes out the newest bookings until the near future fits. It looks no
// further than the end of the last booking that does not recur.
func (p *plan) replan(nowMs int64) (evicted []eviction) {
	var nothing resource.Vector
	for t := nowMs; len(p.once) > 0 && t < p.once[len(p.once)-1].atMs && t-nowMs < p.rules.EnforcementMs; t += p.stepMs {
		booked := resource.Sum(p.once.at(t), p.recurring.at(t%p.longestPeriodMs))
		excess := resource.Diff(booked, p.capacity)
		if p.calc.Compare(&p.capacity, &excess, &nothing) <= 0 {
			if len(p.recurring) == 0 {
				t += (p.once.nextChange(t) - t - 1) / p.stepMs * p.stepMs
			}
			continue
		}
		open, _ := p.open(t)
		slices.SortFunc(open, func(a, b *booking) int { return cmp.Or(cmp.Compare(b.acceptedMs, a.acceptedMs), b.index-a.index) })
		for _, b := range open {
			if p.calc.Compare(&p.capacity, &excess, &nothing) > 0 {
				p.remove(b)
				excess, evicted = resource.Diff(excess, b.due(t)), append(evicted, eviction{b, t, booked})
			}
		}
	}
	return evicted
}
