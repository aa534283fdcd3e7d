package sim

import "github.com/fairground-sim/fairground/core/report"

// A waiting app is asked why at each step of its life, and in between at gaps of
// an eighth of its wait so far, or one second if that is more. Asking every app
// at every change would cost more than the run itself.
const probeDivisor = 8

// span is a stretch of an app's wait. It lasts until the next one starts.
type span struct {
	startMs int64
	cause   report.ReasonCode
}

func (a *App) isWaiting() bool { return a.Live() && a.firstTaskMs == Never }

// probeAt has the app's reason taken once everything at timeMs has happened.
func (s *Sim) probeAt(app *App, timeMs int64) {
	if app.isWaiting() {
		app.probeMs = timeMs
		s.probes.push(at(timeMs, 0, app.Index))
	}
}

func (s *Sim) probe(due moment) {
	app := s.Apps[due.index()]
	if !app.isWaiting() || app.probeMs != due.timeMs {
		return
	}
	cause := report.AMStarting
	if len(app.Asks) > 0 {
		cause = s.why(app).Code
	}
	if n := len(app.waits); n == 0 || app.waits[n-1].cause != cause {
		app.waits = append(app.waits, span{due.timeMs, cause})
	}
	s.probeAt(app, due.timeMs+max(beatMs, (due.timeMs-app.submitMs)/probeDivisor))
}

// waitEndMs is when the app's wait ended, or timeMs if it has not.
func (a *App) waitEndMs(timeMs int64) int64 { return min(a.firstTaskMs, a.finishMs, timeMs) }

func (a *App) waitByCause(timeMs int64) map[report.ReasonCode]int64 {
	byCause := map[report.ReasonCode]int64{}
	endMs := a.waitEndMs(timeMs)
	for i := len(a.waits) - 1; i >= 0; i-- {
		if span := a.waits[i]; span.startMs < endMs {
			byCause[span.cause] += endMs - span.startMs
			endMs = span.startMs
		}
	}
	return byCause
}
