package explain

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/answer/compare"
	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/report"
)

// goal is what a fix is to do for the app.
type goal int

const (
	// toBegin is for an app that waits for its first task.
	toBegin goal = iota
	// toFinish is for an app that is refused, or held back later. An app that never ends must get all that it asks
	// for.
	toFinish
	// toKeep is for an app that loses containers.
	toKeep
)

// These ranks order an app's outcomes, from best to worst.
const (
	achieved = iota
	underWay
	stuck
	cutShort
)

// score is an app's outcome in one run. Lower is better, and the fields are compared in order.
type score struct {
	rank int
	// lack counts the containers that it still wants, or has lost.
	lack   int64
	timeMs int64
	// isStuck marks an app that has begun, and now runs no task though it wants to.
	isStuck bool
}

func (s score) compare(other score) int {
	return cmp.Or(cmp.Compare(s.rank, other.rank), cmp.Compare(s.lack, other.lack), cmp.Compare(s.timeMs, other.timeMs))
}

func (g goal) score(s diagnosis.Status) score {
	began := s.BeganMs != diagnosis.Never
	result := score{rank: underWay, lack: s.Pending, timeMs: s.BeganMs - s.SubmitMs, isStuck: s.Pending > 0 && s.Tasks == 0}
	switch {
	case s.State == "" || s.CutShort:
		return score{rank: cutShort}
	case !began || s.State == report.Accepted && g != toBegin:
		return score{rank: stuck}
	case g == toBegin:
		return score{timeMs: result.timeMs}
	case s.State == report.Finished:
		result = score{timeMs: s.EndMs - s.SubmitMs}
	}
	if g == toKeep {
		result.lack, result.timeMs = s.Preempted, 0
	}
	return result
}

// aim is a goal, with the app's score in the run without a fix.
type aim struct {
	goal goal
	base score
}

// isSettled reports whether a trial has run far enough to be compared with the base.
func (a aim) isSettled(s diagnosis.Status, nowMs int64) bool {
	overtaken := a.goal != toKeep && a.base.rank == achieved && s.State != "" && nowMs-s.SubmitMs > a.base.timeMs
	return overtaken || s.EndMs != diagnosis.Never || a.goal == toBegin && s.BeganMs != diagnosis.Never
}

// improves reports whether a gain is worth a change. It must save a tenth of the time, and more than heartbeat timing
// alone can.
func (a aim) improves(s score) bool {
	if s.rank >= stuck {
		return false
	}
	s.timeMs += max(compare.NoiseMs, a.base.timeMs/10)
	return s.compare(a.base) < 0
}

// solves reports whether little of the problem is left: at most a quarter of the wait, and the app is not stuck.
func (a aim) solves(s score) bool {
	switch {
	case !a.improves(s):
		return false
	case a.goal == toBegin && a.base.rank == achieved:
		return s.timeMs <= a.base.timeMs/4
	case a.goal == toFinish && s.rank == underWay:
		return s.lack == 0 || !s.isStuck
	}
	return true
}

// isNearly reports whether s gives all but a tenth of best's gain, and solves the problem if best does.
func (a aim) isNearly(s, best score) bool {
	slackMs := int64(compare.NoiseMs)
	if a.base.rank == best.rank {
		slackMs = max(slackMs, (a.base.timeMs-best.timeMs)/10)
	}
	good := best
	good.timeMs += slackMs
	return s.compare(good) <= 0 && a.improves(s) && (a.solves(s) || !a.solves(best))
}
