package sim

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/yarn/am"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxAttempts is how many AMs an app may have. It is the default of yarn.resourcemanager.am.max-attempts.
const maxAttempts = 2

// scheduleNextArrival sets a timer for the next app only, which keeps the heap of timers small.
func (s *Sim) scheduleNextArrival() {
	if s.arrived < len(s.Spec.Arrivals) {
		i := s.Spec.Arrivals[s.arrived]
		s.Timers.pending.push(at(s.Spec.Apps[i].SubmitMs, submitPhase, i))
	}
}

// submit offers a new app to the scheduler, as RMAppManager.submitApplication does.
func (s *Sim) submit(index int) {
	if s.arrived < len(s.Spec.Arrivals) && s.Spec.Arrivals[s.arrived] == index {
		s.arrived++
		s.scheduleNextArrival()
	}
	app := s.AddApp(index)
	s.progressMs = s.NowMs
	admission, refusal := s.admit(app)
	if refusal != nil {
		s.CloseApp(app, report.Rejected, s.Describe(refusal))
		app.Destination = s.destination(app.Spec)
		s.unfinished--
		s.log.onApp(report.Reject, app)
		return
	}
	app.Queue, app.QueuePath, app.AM = admission.Queue, admission.Queue.Path, admission.AM
	s.masters[index] = &master{Master: am.New(app.Spec)}
	app.Runner = s.masters[index].Master
	s.log.onApp(report.Admit, app)
	if admission.LifetimeMs > 0 {
		s.Timers.pending.push(at(s.NowMs+min(admission.LifetimeMs, cluster.Never/2), lifetimePhase, index))
	}
	s.startAttempt(app)
	s.sampleWaitAt(app, s.NowMs)
}

func (s *Sim) startAttempt(app *cluster.App) {
	s.BeginAttempt(app)
	s.masters[app.Index].stop()
	s.masters[app.Index].Restart()
	s.scheduler.AttemptStarted(app)
	if app.Spec.AM == nil {
		s.startMaster(app, s.NowMs)
	} else {
		s.scheduler.Asked(app, s.SetAsk(app, -1, app.AM, 1))
	}
}

func (s *Sim) endAttempt(app *cluster.App) {
	s.Changed()
	s.masters[app.Index].stop()
	for _, c := range app.HashedContainers() {
		s.release(c, report.Release, false)
	}
	for _, c := range app.Reservations() {
		s.Unreserve(c.Node)
	}
	s.DropAsks(app)
	s.scheduler.AttemptEnded(app)
}

// end takes a live app out of the cluster.
func (s *Sim) end(app *cluster.App, state report.AppState, why *Refusal) {
	s.endAttempt(app)
	s.removeApp(app, state, why)
}

// removeApp ends an app whose last attempt has ended. If it finished, the apps that follow it are submitted.
func (s *Sim) removeApp(app *cluster.App, state report.AppState, why *Refusal) {
	s.scheduler.Ended(app)
	s.unfinished--
	s.CloseApp(app, state, s.Describe(why))
	s.masters[app.Index] = nil
	s.log.onApp(report.End, app)
	if state != report.Finished {
		return
	}
	for _, i := range app.Spec.Followers {
		s.unfinished++
		s.Timers.pending.push(at(max(s.Spec.Apps[i].SubmitMs, s.NowMs+1), submitPhase, i))
	}
}

// restartLostAMs starts a new attempt for each app that lost its AM, or fails the app, as
// RMAppImpl.AttemptFailedTransition does. YARN learns of a loss only after the step that caused it. It ends all such
// attempts before it starts the next ones.
func (s *Sim) restartLostAMs() {
	if len(s.lostAMs) == 0 {
		return
	}
	s.beats.NextCacheEpoch()
	lost := s.lostAMs
	s.lostAMs = nil
	for _, app := range lost {
		s.endAttempt(app)
	}
	for _, app := range lost {
		if app.Attempt < maxAttempts {
			s.startAttempt(app)
		} else {
			s.removeApp(app, report.Failed, Refuse(report.AMLost, "it lost its AM %d times", maxAttempts))
		}
	}
}

// expire kills an app that has reached its lifetime, as RMAppLifetimeMonitor.expire does.
func (s *Sim) expire(app *cluster.App) {
	if app.Live() {
		s.end(app, report.Killed, Refuse(report.Lifetime,
			"it outlived its lifetime of %v", scenario.Duration(s.NowMs-app.SubmitMs)))
	}
}

// warnOfUnsubmitted names the apps that were never submitted, as the report omits them.
func (s *Sim) warnOfUnsubmitted() {
	for _, app := range s.Apps {
		if app == nil || app.State == report.Finished || len(app.Spec.Followers) == 0 {
			continue
		}
		first := &s.Spec.Apps[app.Spec.Followers[0]]
		who := fmt.Sprintf("%q was", first.Name)
		others := len(app.Spec.Followers) - 1
		if others > 0 {
			who = fmt.Sprintf("%q and %d more were", first.Name, others)
		}
		s.Findings.Warnf(first.Source, "never-submitted", "%s never submitted, as %q did not finish", who, app.Spec.Name)
	}
}
