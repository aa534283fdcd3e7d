package reservation

import (
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/diagnose"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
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
	case r.fate != nil && r.fate.Code == report.DeletedByEvent:
		return report.Deleted
	case r.fate != nil:
		return report.Dropped
	}
	switch open, _ := r.booking.openAt(timeMs); {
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
		r, spec := &s.records[i], s.sim.Plan.Reservations[i]
		if !r.submitted {
			continue
		}
		row := report.Reservation{
			Name: spec.Name, ID: spec.ID, User: s.sim.Plan.Users[spec.User].Name, Queue: spec.Queue,
			Accepted: r.booking != nil, State: r.state(epochMs + s.sim.TimeMs()), Allocations: r.allocations(s.sim.Plan.Types),
			SubmitMs: spec.SubmitMs, ArrivalMs: r.terms.ArrivalMs, DeadlineMs: r.terms.DeadlineMs, RecurrenceMs: r.terms.PeriodMs,
		}
		if r.plan != nil {
			row.Queue = r.plan.path
		}
		if r.hadQueue {
			row.Leaf = r.plan.path + "." + spec.ID
		}
		if r.fate != nil {
			row.Reason = new(r.fate.Reason)
			if r.fate.full != (span{}) {
				row.Full = new(r.fate.full.interval())
			}
			if row.Accepted {
				row.WithdrawnMs = new(r.withdrawnMs)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Standing implements sim.Planner.
func (s *System) Standing(spec *workload.Reservation) string {
	if s.records == nil || !s.records[spec.Index].submitted {
		return "it is not submitted until " + exact(spec.SubmitMs)
	}
	r := &s.records[spec.Index]
	switch state := r.state(s.nowMs()); {
	case state == report.Refused:
		return "it was refused, as " + strings.Replace(r.fate.Message, " refuses it: ", " found that ", 1)
	case r.fate != nil:
		return r.fate.Message
	case state == report.Expired:
		return "its deadline was " + exact(r.terms.DeadlineMs)
	case state == report.Booked:
		_, opensMs := r.booking.openAt(s.nowMs())
		return "its window opens at " + clock(opensMs)
	}
	return fmt.Sprintf("its window is %v, and the plan follower makes its queue at a whole step of %s, after the submissions of that moment", r.booking.window, exact(s.stepMs))
}

// Account implements sim.Planner.
func (s *System) Account(c *diagnose.Case) {
	spec := c.App.Spec.Reservation
	if !s.enabled {
		c.Offer(diagnosis.Switch(diagnosis.Property.Set(c.Cite(s.enabledAt), "true")))
	}
	if s.records == nil || s.records[spec.Index].booking == nil {
		return
	}
	r, types := &s.records[spec.Index], s.sim.Plan.Types
	const most = 6
	blocks := r.booking.blocks()
	for _, each := range blocks[:min(len(blocks), most)] {
		c.Stepf("reservation %s was given %s of %s %v", spec.Name, types.Format(each.amount), r.plan.path, each.span)
	}
	if len(blocks) > most {
		c.Stepf("and %d more intervals, up to %s", len(blocks)-most, clock(blocks[len(blocks)-1].endMs))
	}
	switch due := r.booking.due(s.nowMs()); {
	case c.Why.Code == report.ReservationInactive:
		s.offerLater(c, r)
	case !c.App.Live():
	case !strings.HasSuffix(c.Queue, "."+spec.ID):
		c.Stepf("the app is in %s, and so has no part of that", c.Queue)
	case s.asReleased:
		c.Stepf("its queue is due %s now, which Hadoop 3.4.2 as released applies only when a node joins or leaves", types.Format(due))
	default:
		c.Stepf("its queue is due %s now, out of the plan's %s", types.Format(due), types.Format(r.plan.capacity))
	}
}

// offerLater offers to submit an app that came too early once its reservation has a queue.
func (s *System) offerLater(c *diagnose.Case, r *record) {
	app := c.App.Spec
	if opensMs := s.roundUp(r.terms.ArrivalMs) + s.stepMs; app.SubmitMs < opensMs {
		setting, later := c.Cite(c.AppSetting("submit", exact(app.SubmitMs))), scenario.Duration(opensMs)
		edit := c.Override(setting, exact(opensMs), scenario.Override{Submit: &later})
		c.Offer(diagnosis.Only(diagnosis.Change{Edits: []diagnosis.Edit{edit}, Phrase: exact(opensMs) + " as its time of submission"}))
	}
}
