package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
)

// Planner is YARN's reservation system.
type Planner interface {
	// Request answers the submission, update or deletion of a reservation.
	Request(event *workload.Event)
	// Vet may refuse an app before the scheduler sees it.
	Vet(app *App) *Refusal
	// Refreshed follows a refresh that was accepted.
	Refreshed()
	// Follow makes a pass over the plans. It reports whether another might change more.
	Follow() (restless bool)
	// Standing tells in a clause where a reservation stands.
	Standing(r *workload.Reservation) string
	// Account adds what an app's reservation has to do with its refusal.
	Account(c *Case)
	Reservations() []report.Reservation
}

// planTask is the plan follower's periodic task.
const planTask = -4

// planning is the Sim's side of the reservation system.
type planning struct {
	Planner
	// wakeUps lists the times on the agenda at which the follower is woken, the soonest last.
	wakeUps []int64
	// No decision has followed the one that made digest, as far as the follower has seen since decidedMs.
	digest    record.Digest
	decidedMs int64
	// treads says that all that still happens is the follower making again the queues that the FairScheduler sweeps away.
	treads bool
}

// Plans attaches the reservation system, before Start. If stepMs is positive, the
// follower runs that often, after the scheduler's periodic tasks.
func (s *Sim) Plans(planner Planner, stepMs int64) {
	if s.plans.Planner = planner; stepMs > 0 {
		s.Every(planTask, stepMs)
	}
}

// treadMs is how long queues may come and go with no decision before a run with no end time is over.
const treadMs = 60_000

func (s *Sim) planTick() (restless bool) {
	p, changes := &s.plans, s.changes
	if restless = p.Follow(); s.digest != p.digest {
		p.digest, p.decidedMs, p.treads = s.digest, s.now.timeMs, false
	} else if s.changes != changes {
		p.treads = s.now.timeMs > max(p.decidedMs, s.alarm.holdMs)+treadMs &&
			!slices.ContainsFunc(s.agenda, func(timer moment) bool { return timer.phase() != tickPhase })
	}
	return restless
}

// LastPass is when the follower last fell due.
func (s *Sim) LastPass() int64 { return s.LastTurn(planTask) }

// WakeFollower has the follower take its first turn from a time after now, though
// nothing has changed. If it is to wake sooner, it must ask again then.
func (s *Sim) WakeFollower(timeMs int64) {
	if n := len(s.plans.wakeUps); timeMs != Never && (n == 0 || timeMs < s.plans.wakeUps[n-1]) {
		s.plans.wakeUps = append(s.plans.wakeUps, timeMs)
		s.agenda.push(at(timeMs, planPhase, 0))
	}
}

func (s *Sim) wakeFollower() {
	s.plans.wakeUps = s.plans.wakeUps[:len(s.plans.wakeUps)-1]
	i := s.tickerOf(planTask)
	s.tickers[i].idle = false
	s.arm(i)
}

// DecideOnReservation enters a decision in the digest, with what the reservation holds after it.
func (s *Sim) DecideOnReservation(kind report.DecisionKind, r *workload.Reservation, held []report.Allocation) {
	s.Changed()
	for _, each := range held {
		s.digest.Mix(each.StartMs)
		s.digest.Mix(each.EndMs)
		for _, t := range s.Plan.Types {
			s.digest.Mix(each.Resources[t.Name])
		}
	}
	s.decide(report.Decision{Kind: kind, App: r.Name, Allocations: held})
}

// admit puts a new app to the reservation system, and then to the scheduler.
func (s *Sim) admit(app *App) (Admission, *Refusal) {
	if s.plans.Planner != nil {
		if refusal := s.plans.Vet(app); refusal != nil {
			return Admission{}, refusal
		}
	}
	return s.scheduler.Submit(app)
}

// Inactive refuses an app whose reservation has no queue.
func (s *Sim) Inactive(app *App) *Refusal {
	r := app.Spec.Reservation
	return Refuse(report.ReservationInactive, "reservation %s has no queue to take the app: %s", r.Name, s.plans.Standing(r))
}

// KillExpired ends apps that have outstayed their reservations. YARN ends every attempt before it ends any app.
func (s *Sim) KillExpired(apps []*App, whys []*Refusal) {
	for _, app := range apps {
		s.endAttempt(app)
	}
	for i, app := range apps {
		s.retire(app, report.Killed, whys[i])
	}
}
