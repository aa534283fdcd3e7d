package explain

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/compare"
	"github.com/fairground-sim/fairground/core/report"
)

// goal is what a fix is to do for the app.
type goal int

const (
	// toBegin is for an app that waits for its first task.
	toBegin goal = iota
	// toFinish is for one that is refused or held back later. If it never ends, it is to get what it asks for.
	toFinish
	// toKeep is for one that loses containers.
	toKeep
)

// The ranks of an app's lot.
const (
	achieved = iota
	underWay
	stuck
	cutShort
)

// score is how an app fares in one run. Less is better, and the first difference counts.
type score struct {
	rank int
	// lack counts the containers that it still wants, or has lost.
	lack   int64
	timeMs int64
}

func (s score) compare(other score) int {
	return cmp.Or(cmp.Compare(s.rank, other.rank), cmp.Compare(s.lack, other.lack), cmp.Compare(s.timeMs, other.timeMs))
}

func (g goal) score(s account.Standing) score {
	began := s.BeganMs != account.Never
	result := score{rank: underWay, lack: s.Pending, timeMs: s.BeganMs - s.SubmitMs}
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

// isSettled reports whether a run has shown how it compares with one that scored base.
func (g goal) isSettled(s account.Standing, nowMs int64, base score) bool {
	overtaken := g != toKeep && base.rank == achieved && s.State != "" && nowMs-s.SubmitMs > base.timeMs
	return overtaken || s.EndMs != account.Never || g == toBegin && s.BeganMs != account.Never
}

// improves asks for a gain that is worth a change: a tenth of the time, and more than a beat's luck.
func (s score) improves(base score) bool {
	if s.rank >= stuck {
		return false
	}
	s.timeMs += max(compare.NoiseMs, base.timeMs/10)
	return s.compare(base) < 0
}

// nearly reports whether s gives all but a tenth of best's gain over base.
func (s score) nearly(best, base score) bool {
	slackMs := int64(compare.NoiseMs)
	if base.rank == best.rank {
		slackMs = max(slackMs, (base.timeMs-best.timeMs)/10)
	}
	best.timeMs += slackMs
	return s.compare(best) <= 0 && s.improves(base)
}
