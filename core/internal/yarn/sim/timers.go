package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// Timers has the virtual time, and all that is due: the run's own steps, the scheduler's periodic tasks and its alarm.
type Timers struct {
	now     moment
	agenda  agenda
	tickers []ticker
	// alarms lists the alarm's times on the agenda, the soonest last.
	alarms []int64
	holdMs int64
}

// The periodic tasks that are not the scheduler't.
const (
	// AlarmTask is what Scheduler.Tick is given when the alarm rings.
	AlarmTask = -1 - iota
	shareTask
	autoscaleTask
	planTask
)

// ticker is one of the scheduler's periodic tasks. After a tick that had nothing
// to do it is idle, and it is not run again until something changes.
type ticker struct {
	task        int
	intervalMs  int64
	armed, idle bool
	// giveUpMs, if positive, is how long after the last change a task that waits on time may still act.
	giveUpMs int64
}

// Every has Scheduler.Tick(task) called at each multiple of intervalMs, or no
// more if that is not positive. Tasks that fall due together run in the order in
// which they were first registered.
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
	if each := &t.tickers[i]; !each.armed && each.intervalMs > 0 {
		each.armed = true
		t.agenda.push(t.nextTurn(i))
	}
}

// nextTurn is when a ticker next falls due. The phase's first place is the alarm't.
func (t *Timers) nextTurn(i int) moment {
	intervalMs := t.tickers[i].intervalMs
	return at(intervalMs, tickPhase, i+1).recur(intervalMs, 0, t.now)
}

func (t *Timers) tickerOf(task int) int {
	return slices.IndexFunc(t.tickers, func(each ticker) bool { return each.task == task })
}

// GiveUpAfter lets a run end though a task still waits on time, if nothing has changed for that long.
func (t *Timers) GiveUpAfter(task int, giveUpMs int64) {
	t.tickers[t.tickerOf(task)].giveUpMs = giveUpMs
}

// LastTurn is when a periodic task last fell due before now, whether it was run or skipped.
func (t *Timers) LastTurn(task int) int64 {
	i := t.tickerOf(task)
	last := t.nextTurn(i)
	if last.timeMs -= t.tickers[i].intervalMs; last == t.now {
		last.timeMs -= t.tickers[i].intervalMs
	}
	return last.timeMs
}

// SetAlarm has Scheduler.Tick(AlarmTask) called at a time after now, ahead of the
// periodic tasks, and wakes those that are idle. If the alarm is set for sooner, it
// rings then and must be set again.
func (t *Timers) SetAlarm(timeMs int64) {
	if n := len(t.alarms); timeMs != cluster.Never && (n == 0 || timeMs < t.alarms[n-1]) {
		t.alarms = append(t.alarms, timeMs)
		t.agenda.push(at(timeMs, tickPhase, 0))
	}
}

// BeforeTicks reports whether the alarm and the periodic tasks have yet to have their turn in this millisecond.
func (t *Timers) BeforeTicks() bool { return t.now.phase() < tickPhase }

// HoldUntil keeps a run from ending for want of changes before timeMs. An alarm alone does not.
func (t *Timers) HoldUntil(timeMs int64) { t.holdMs = timeMs }

func (t *Timers) wakeIdle() {
	for i := range t.tickers {
		if t.tickers[i].idle {
			t.tickers[i].idle = false
			t.arm(i)
		}
	}
}

// areAllIdle reports whether every timer on the agenda is known to do nothing, if the last change was at changedMs.
func (t *Timers) areAllIdle(changedMs int64) bool {
	idle := len(t.alarms)
	for _, each := range t.tickers {
		if each.armed && (each.idle || each.giveUpMs > 0 && t.now.timeMs-changedMs > each.giveUpMs) {
			idle++
		}
	}
	return idle == len(t.agenda)
}
