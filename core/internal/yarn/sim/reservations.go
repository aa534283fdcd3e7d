package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/report"
)

// Planner is YARN's reservation system.
type Planner interface {
	// Request answers the submission, update or deletion of a reservation.
	Request(event *workload.Event)
	// Vet may refuse an app before the scheduler sees it.
	Vet(app *cluster.App) *Refusal
	// Refreshed follows a refresh that was accepted.
	Refreshed()
	// Follow makes a pass over the plans. It reports whether another might change more.
	Follow() (waitsOnTime bool)
	// Standing tells in a clause where a reservation stands.
	Standing(r *workload.Reservation) string
	Reservations() []report.Reservation
}

// planning is the Sim's side of the reservation system.
type planning struct {
	Planner
	// wakeUps lists the times on the agenda at which the follower is woken, the soonest last.
	wakeUps []int64
	// No decision has followed the one that made digest, as far as the follower has seen since decidedMs.
	digest    record.Digest
	decidedMs int64
	// isLivelocked says that nothing happens but the follower making queues and the FairScheduler removing them.
	isLivelocked bool
}

// Planner is the reservation system, or nil.
func (s *Sim) Planner() Planner { return s.plans.Planner }

// UsePlanner attaches the reservation system, before Start. If stepMs is positive, the
// follower runs that often, after the scheduler's periodic tasks.
func (s *Sim) UsePlanner(planner Planner, stepMs int64) {
	if s.plans.Planner = planner; stepMs > 0 {
		s.Timers.Every(planTask, stepMs)
	}
}

// planLivelockMs is how long queues may come and go with no decision before a run with no end time is over.
const planLivelockMs = 60_000

func (s *Sim) planTick() (waitsOnTime bool) {
	p, changes := &s.plans, s.Changes
	if waitsOnTime = p.Follow(); s.log.digest != p.digest {
		p.digest, p.decidedMs, p.isLivelocked = s.log.digest, s.NowMs, false
	} else if s.Changes != changes {
		p.isLivelocked = s.NowMs > max(p.decidedMs, s.Timers.holdMs)+planLivelockMs &&
			!slices.ContainsFunc(s.Timers.agenda, func(timer moment) bool { return timer.phase() != tickPhase })
	}
	return waitsOnTime
}

// LastPass is when the follower last fell due.
func (s *Sim) LastPass() int64 { return s.Timers.LastTurn(planTask) }

// WakeFollower has the follower take its first turn from a time after now, though
// nothing has changed. If it is to wake sooner, it must ask again then.
func (s *Sim) WakeFollower(timeMs int64) {
	if n := len(s.plans.wakeUps); timeMs != cluster.Never && (n == 0 || timeMs < s.plans.wakeUps[n-1]) {
		s.plans.wakeUps = append(s.plans.wakeUps, timeMs)
		s.Timers.agenda.push(at(timeMs, planPhase, 0))
	}
}

func (p *planning) wake(t *Timers) {
	p.wakeUps = p.wakeUps[:len(p.wakeUps)-1]
	i := t.tickerOf(planTask)
	t.tickers[i].idle = false
	t.arm(i)
}

// DecideOnReservation enters a decision in the digest, with what the reservation holds after it.
func (s *Sim) DecideOnReservation(kind report.DecisionKind, r *workload.Reservation, held []report.Allocation) {
	s.Changed()
	for _, each := range held {
		s.log.digest.Mix(each.StartMs)
		s.log.digest.Mix(each.EndMs)
		for _, t := range s.Plan.Types {
			s.log.digest.Mix(each.Resources[t.Name])
		}
	}
	s.log.add(report.Decision{Kind: kind, App: r.Name, Allocations: held})
}

// admit puts a new app to the reservation system, and then to the scheduler.
func (s *Sim) admit(app *cluster.App) (Admission, *Refusal) {
	if s.plans.Planner != nil {
		if refusal := s.plans.Vet(app); refusal != nil {
			return Admission{}, refusal
		}
	}
	return s.scheduler.Submit(app)
}

// Inactive refuses an app whose reservation has no queue.
func (s *Sim) Inactive(app *cluster.App) *Refusal {
	r := app.Spec.Reservation
	return Refuse(report.ReservationInactive, "reservation %s has no queue to take the app: %s", r.Name, s.plans.Standing(r))
}

// KillExpired ends apps that have outstayed their reservations. YARN ends every attempt before it ends any app.
func (s *Sim) KillExpired(apps []*cluster.App, whys []*Refusal) {
	for _, app := range apps {
		s.endAttempt(app)
	}
	for i, app := range apps {
		s.retire(app, report.Killed, whys[i])
	}
}
