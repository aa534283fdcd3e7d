package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// Timers holds the virtual time and everything that is scheduled: the run's own steps, the periodic tasks, and the
// scheduler's alarm.
type Timers struct {
	now     moment
	pending timerHeap
	tickers []ticker
	// alarms lists the times for which the alarm has a timer, the soonest last.
	alarms []int64
	holdMs int64
}

// The scheduler numbers its periodic tasks from 0. All other tasks have negative numbers.
const (
	// AlarmTask is what Scheduler.Tick is given when the alarm rings.
	AlarmTask = -1 - iota
	shareTask
	autoscaleTask
	planTask
)

// ticker is one periodic task. After a tick that had nothing to do it is idle, and it is not run again until
// something changes.
type ticker struct {
	task        int
	intervalMs  int64
	armed, idle bool
	// giveUpMs, if positive, is how long after the last change the task may still act.
	giveUpMs int64
}

// Every calls Scheduler.Tick(task) at each multiple of intervalMs. An interval that is not positive stops the task.
// Tasks that are due at the same time run in the order in which they were first registered.
func (t *Timers) Every(task int, intervalMs int64) {
	for i := range t.tickers {
		if t.tickers[i].task == task {
			t.tickers[i].intervalMs = intervalMs
			t.arm(i)
			return
		}
	}
	t.tickers = append(t.tickers, ticker{task: task, intervalMs: intervalMs})
	t.arm(len(t.tickers) - 1)
}

func (t *Timers) arm(i int) {
	each := &t.tickers[i]
	if !each.armed && each.intervalMs > 0 {
		each.armed = true
		t.pending.push(t.nextTurn(i))
	}
}

// nextTurn is when a ticker is next due. Index 0 of the phase belongs to the alarm.
func (t *Timers) nextTurn(i int) moment {
	intervalMs := t.tickers[i].intervalMs
	return at(intervalMs, tickPhase, i+1).nextOccurrence(intervalMs, 0, t.now)
}

func (t *Timers) tickerOf(task int) int {
	return slices.IndexFunc(t.tickers, func(each ticker) bool { return each.task == task })
}

// GiveUpAfter lets a run end while a task still waits for time to pass, if nothing has changed for giveUpMs.
func (t *Timers) GiveUpAfter(task int, giveUpMs int64) {
	t.tickers[t.tickerOf(task)].giveUpMs = giveUpMs
}

// LastTurn is when a periodic task last fell due before now, whether it was run or skipped.
func (t *Timers) LastTurn(task int) int64 {
	i := t.tickerOf(task)
	last := t.nextTurn(i)
	last.timeMs -= t.tickers[i].intervalMs
	if last == t.now {
		last.timeMs -= t.tickers[i].intervalMs
	}
	return last.timeMs
}

// SetAlarm calls Scheduler.Tick(AlarmTask) at a later time, before the periodic tasks of that time, and wakes those
// that are idle. If the alarm is already set for an earlier time, it rings then and must be set again.
func (t *Timers) SetAlarm(timeMs int64) {
	n := len(t.alarms)
	if timeMs != cluster.Never && (n == 0 || timeMs < t.alarms[n-1]) {
		t.alarms = append(t.alarms, timeMs)
		t.pending.push(at(timeMs, tickPhase, 0))
	}
}

// BeforeTicks reports whether the alarm and the periodic tasks have yet to have their turn in this millisecond.
func (t *Timers) BeforeTicks() bool { return t.now.phase() < tickPhase }

// HoldUntil keeps a run going until timeMs even if nothing changes. An alarm alone does not do that.
func (t *Timers) HoldUntil(timeMs int64) { t.holdMs = timeMs }

func (t *Timers) wakeIdle() {
	for i := range t.tickers {
		if t.tickers[i].idle {
			t.tickers[i].idle = false
			t.arm(i)
		}
	}
}

// areAllIdle reports whether every pending timer is known to do nothing. ChangedMs is the time of the last change.
func (t *Timers) areAllIdle(changedMs int64) bool {
	idle := len(t.alarms)
	for _, each := range t.tickers {
		if each.armed && (each.idle || each.giveUpMs > 0 && t.now.timeMs-changedMs > each.giveUpMs) {
			idle++
		}
	}
	return idle == len(t.pending)
}
