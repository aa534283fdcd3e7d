package sim

// ticker is one of the scheduler's periodic tasks. After a tick that had nothing
// to do it is idle, and it is not run again until something changes.
type ticker struct {
	task        int
	intervalMs  int64
	armed, idle bool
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
		s.agenda.push(at(t.intervalMs, tickPhase, i).recur(t.intervalMs, 0, s.now))
	}
}

func (s *Sim) wakeTickers() {
	for i := range s.tickers {
		if s.tickers[i].idle {
			s.tickers[i].idle = false
			s.arm(i)
		}
	}
}

func (s *Sim) tick(i int) {
	s.tickers[i].armed = false
	if s.tickers[i].intervalMs <= 0 {
		return
	}
	epoch := s.beats.epoch
	restless := s.scheduler.Tick(s.tickers[i].task)
	s.tickers[i].idle = !restless && epoch == s.beats.epoch
	if !s.tickers[i].idle || s.options.EveryHeartbeat {
		s.arm(i)
	}
}

// idleTimers counts the timers on the agenda that are known to do nothing.
func (s *Sim) idleTimers() (count int) {
	for _, t := range s.tickers {
		if t.armed && t.idle {
			count++
		}
	}
	return count
}
