package sim

import (
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
	"github.com/fairground-sim/fairground/core/report"
)

// A waiting app is asked why at each step of its life, and in between at gaps of
// an eighth of its wait so far, or one second if that is more. Asking every app
// at every change would cost more than the run itself.
const probeDivisor = 8

// probeAt has the app's reason taken once everything at timeMs has happened.
func (s *Sim) probeAt(app *cluster.App, timeMs int64) {
	if app.IsWaiting() {
		app.ProbeMs = timeMs
		s.probes.push(at(timeMs, 0, app.Index))
	}
}

func (s *Sim) probe(due moment) {
	app := s.Apps[due.index()]
	if !app.IsWaiting() || app.ProbeMs != due.timeMs {
		return
	}
	cause := report.AMStarting
	if len(app.Asks) > 0 {
		cause = s.Why(app).Code
	}
	if n := len(app.Waits); n == 0 || app.Waits[n-1].Cause != cause {
		app.Waits = append(app.Waits, cluster.WaitSpan{StartMs: due.timeMs, Cause: cause})
	}
	s.probeAt(app, due.timeMs+max(heartbeat.IntervalMs, (due.timeMs-app.SubmitMs)/probeDivisor))
}

// Why says what holds back an app with pending asks: the scheduler's reason, unless only a plugin holds it back.
func (s *Sim) Why(app *cluster.App) Refusal {
	why := s.scheduler.Why(app)
	if !s.Hooks.HasPlacement() || why.Code != report.NextHeartbeat && why.Code != report.LocalityDelay {
		return why
	}
	if text, found := s.Hooks.Declined(app); found {
		return Refusal{Code: report.PluginDeclined, Text: text}
	}
	// A plugin decides about locality.
	return Refusal{Code: report.NextHeartbeat, Text: why.Text}
}
