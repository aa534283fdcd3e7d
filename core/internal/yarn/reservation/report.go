package reservation

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/report"
)

func (s span) interval() report.Interval {
	return report.Interval{StartMs: s.startMs - epochMs, EndMs: s.endMs - epochMs}
}

// blocks lists what a booking holds in its first window.
func (b *booking) blocks() []block {
	blocks := b.shape.blocks()
	if b.periodMs > 0 {
		byMs := (b.window.startMs - blocks[0].startMs + b.periodMs - 1) / b.periodMs * b.periodMs
		for i := range blocks {
			blocks[i].span = blocks[i].shifted(byMs)
		}
	}
	return blocks
}

func (r *record) allocations(types resource.Types) []report.Allocation {
	allocations := []report.Allocation{}
	if r.booking != nil {
		for _, each := range r.booking.blocks() {
			allocations = append(allocations, report.Allocation{Interval: each.interval(), Resources: types.Named(each.amount)})
		}
	}
	return allocations
}

func (r *record) state(timeMs int64) report.ReservationState {
	switch {
	case r.booking == nil:
		return report.Refused
	case r.reason != nil && r.reason.Code == report.DeletedByEvent:
		return report.Deleted
	case r.reason != nil:
		return report.Dropped
	}
	open, _ := r.booking.openAt(timeMs)
	switch {
	case !r.isHeld() || r.booking.periodMs == 0 && timeMs >= r.booking.window.endMs:
		return report.Expired
	case open:
		return report.Active
	}
	return report.Booked
}

// Reservations implements sim.Planner.
func (s *System) Reservations() (rows []report.Reservation) {
	for i := range s.records {
		r, spec := &s.records[i], s.sim.Spec.Reservations[i]
		if !r.submitted {
			continue
		}
		row := report.Reservation{
			Name: spec.Name, ID: spec.ID, User: s.sim.Spec.Users[spec.User].Name, Queue: spec.Queue,
			Accepted: r.booking != nil, State: r.state(epochMs + s.sim.TimeMs()), Allocations: r.allocations(s.sim.Spec.Types),
			SubmitMs:  spec.SubmitMs,
			ArrivalMs: r.definition.ArrivalMs, DeadlineMs: r.definition.DeadlineMs, RecurrenceMs: r.definition.PeriodMs,
		}
		if r.plan != nil {
			row.Queue = r.plan.path
		}
		if r.hadQueue {
			row.Leaf = r.plan.path + "." + spec.ID
		}
		if r.reason != nil {
			row.Reason = new(r.reason.Reason)
			if r.reason.full != (span{}) {
				row.Full = new(r.reason.full.interval())
			}
			if row.Accepted {
				row.WithdrawnMs = new(r.withdrawnMs)
			}
		}
		rows = append(rows, row)
	}
	return rows
}
