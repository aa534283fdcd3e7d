package fair

import (
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
)

// longestAwaitedMs is the longest timeout or delay that a run waits for, if nothing else is left to happen.
const longestAwaitedMs = 12 * 3600 * 1000

// lastSatisfied is when a queue or an app was last seen to have its share.
type lastSatisfied struct{ timeMs int64 }

// starvationTimers measures the preemption timeouts. The Sim skips the updates in which nothing can change, so this
// also makes up for the skipped ones, and tells the Sim when the next one is needed.
type starvationTimers struct {
	// nowMs is the time of the current check for starvation, or else of the last.
	nowMs int64
	// satisfied holds the times that the last check set. Each skipped check would have set them too.
	satisfied []*lastSatisfied
	// nextMs is the first time at which a check could find anything new.
	nextMs int64
	// lastTimeoutMs is the end of the latest timeout that has been seen running.
	lastTimeoutMs int64
}

func (t *starvationTimers) checkStarted(run *sim.Sim) {
	lastSkippedMs := run.Timers.LastTurn(updateTask)
	for _, last := range t.satisfied {
		last.timeMs = max(last.timeMs, lastSkippedMs)
	}
	t.satisfied = t.satisfied[:0]
	t.nowMs, t.nextMs = run.Now(), cluster.Never
}

// hasTimedOut reports whether a queue or an app has been below its share for the whole timeout.
func (t *starvationTimers) hasTimedOut(last *lastSatisfied, isSatisfied bool, timeoutMs int64) bool {
	if isSatisfied {
		last.timeMs = t.nowMs
		t.satisfied = append(t.satisfied, last)
		return false
	}
	if t.nowMs-last.timeMs >= timeoutMs {
		return true
	}
	if timeoutMs < config.NeverMs {
		t.nextMs = min(t.nextMs, last.timeMs+timeoutMs)
	}
	if timeoutMs <= longestAwaitedMs {
		t.lastTimeoutMs = max(t.lastTimeoutMs, last.timeMs+timeoutMs)
	}
	return false
}

// hasReached reports whether a time has come. If not, it makes sure that there is a check then.
func (t *starvationTimers) hasReached(timeMs int64) bool {
	if timeMs > t.nowMs {
		t.nextMs = min(t.nextMs, timeMs)
	}
	return timeMs <= t.nowMs
}

// checkEnded sets the time of the next check, and says for how long the run must go on. A starved app that finds no
// victim is checked again for ever. But two rounds after the last change or timeout, the checks only repeat themselves.
func (t *starvationTimers) checkEnded(run *sim.Sim, options *config.Options, anyStarved, killsPending bool) {
	if anyStarved {
		t.nextMs = t.nowMs + 1
	}
	var holdMs int64
	if t.nextMs != cluster.Never || killsPending {
		roundMs := max(options.StarvationCheckDelayMs, options.WaitBeforeKillMs) + 2*options.UpdateIntervalMs
		holdMs = max(run.TimeMs(), t.lastTimeoutMs) + 2*roundMs
	}
	run.Timers.HoldUntil(holdMs)
	run.Timers.SetAlarm(t.nextMs)
}
