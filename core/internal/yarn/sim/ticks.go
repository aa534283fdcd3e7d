package sim

import "slices"

// ticker is one of the scheduler's periodic tasks. After a tick that had nothing
// to do it is idle, and it is not run again until something changes.
type ticker struct {
	task        int
	intervalMs  int64
	armed, idle bool
	// patienceMs, if positive, is how long after the last change a restless task may still act.
	patienceMs int64
}

// Every has Scheduler.Tick(task) called at each multiple of intervalMs, or no
// more if that is not positive. Tasks that fall due together run in the order in
// which they were first registered.
func (s *Sim) Every(task int, intervalMs int64) {
	for i := range s.tickers {
		if s.tickers[i].task == task {
			s.tickers[i].intervalMs = intervalMs
			s.arm(i)
			return
		}
	}
	s.tickers = append(s.tickers, ticker{task: task, intervalMs: intervalMs})
	s.arm(len(s.tickers) - 1)
}

func (s *Sim) arm(i int) {
	if t := &s.tickers[i]; !t.armed && t.intervalMs > 0 {
		t.armed = true
		s.agenda.push(s.nextTurn(i))
	}
}

// nextTurn is when a ticker next falls due. The phase's first place is the alarm's.
func (s *Sim) nextTurn(i int) moment {
	intervalMs := s.tickers[i].intervalMs
	return at(intervalMs, tickPhase, i+1).recur(intervalMs, 0, s.now)
}

func (s *Sim) tickerOf(task int) int {
	return slices.IndexFunc(s.tickers, func(t ticker) bool { return t.task == task })
}

// GiveUpAfter lets a run end though a task is restless, if nothing has changed for that long.
func (s *Sim) GiveUpAfter(task int, patienceMs int64) {
	s.tickers[s.tickerOf(task)].patienceMs = patienceMs
}

// LastTurn is when a periodic task last fell due before now, whether it was run or skipped.
func (s *Sim) LastTurn(task int) int64 {
	i := s.tickerOf(task)
	last := s.nextTurn(i)
	if last.timeMs -= s.tickers[i].intervalMs; last == s.now {
		last.timeMs -= s.tickers[i].intervalMs
	}
	return last.timeMs
}

// AlarmTask is what Scheduler.Tick is given when the alarm rings.
const AlarmTask = -1

// alarm is the scheduler's one-off timer.
type alarm struct {
	// setFor lists its times on the agenda, the soonest last.
	setFor []int64
	holdMs int64
}

// SetAlarm has Scheduler.Tick(AlarmTask) called at a time after now, ahead of the
// periodic tasks, and wakes those that are idle. If the alarm is set for sooner, it
// rings then and must be set again.
func (s *Sim) SetAlarm(timeMs int64) {
	if n := len(s.alarm.setFor); timeMs != Never && (n == 0 || timeMs < s.alarm.setFor[n-1]) {
		s.alarm.setFor = append(s.alarm.setFor, timeMs)
		s.agenda.push(at(timeMs, tickPhase, 0))
	}
}

// BeforeTicks reports whether the alarm and the periodic tasks have yet to have their turn in this millisecond.
func (s *Sim) BeforeTicks() bool { return s.now.phase() < tickPhase }

// HoldUntil keeps a run from ending for want of changes before timeMs. An alarm alone does not.
func (s *Sim) HoldUntil(timeMs int64) { s.alarm.holdMs = timeMs }

func (s *Sim) ring() {
	s.alarm.setFor = s.alarm.setFor[:len(s.alarm.setFor)-1]
	s.wakeTickers()
	s.scheduler.Tick(AlarmTask)
}

func (s *Sim) wakeTickers() {
	for i := range s.tickers {
		if s.tickers[i].idle {
			s.tickers[i].idle = false
			s.arm(i)
		}
	}
}

func (s *Sim) tick(place int) {
	if place == 0 {
		s.ring()
		return
	}
	i := place - 1
	s.tickers[i].armed = false
	if s.tickers[i].intervalMs <= 0 {
		return
	}
	epoch := s.beats.epoch
	var restless bool
	switch task := s.tickers[i].task; task {
	case shareTask:
		restless = s.shareTick()
	case planTask:
		restless = s.planTick()
	case scaleTask:
		restless = s.scaleTick()
	default:
		restless = s.scheduler.Tick(task)
	}
	s.tickers[i].idle = !restless && epoch == s.beats.epoch
	if !s.tickers[i].idle || s.options.EveryHeartbeat {
		s.arm(i)
	}
}

// idleTimers counts the timers on the agenda that are known to do nothing.
func (s *Sim) idleTimers() (count int) {
	for _, t := range s.tickers {
		if t.armed && (t.idle || t.patienceMs > 0 && s.now.timeMs-s.changedMs > t.patienceMs) {
			count++
		}
	}
	return count + len(s.alarm.setFor)
}
