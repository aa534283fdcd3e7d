package sim

// tick runs the scheduler's alarm if place is 0, and otherwise the periodic task with the index place - 1.
func (s *Sim) tick(place int) {
	t := &s.Timers
	if place == 0 {
		t.alarms = t.alarms[:len(t.alarms)-1]
		t.wakeIdle()
		s.scheduler.Tick(AlarmTask)
		return
	}
	i := place - 1
	t.tickers[i].armed = false
	if t.tickers[i].intervalMs <= 0 {
		return
	}
	epoch := s.beats.Epoch()
	var waitsOnTime bool
	task := t.tickers[i].task
	switch task {
	case shareTask:
		waitsOnTime = s.Hooks.Tick()
	case planTask:
		waitsOnTime = s.planTick()
	case autoscaleTask:
		waitsOnTime = s.autoscaler.Tick()
	default:
		waitsOnTime = s.scheduler.Tick(task)
	}
	t.tickers[i].idle = !waitsOnTime && epoch == s.beats.Epoch()
	if t.tickers[i].idle {
		s.Watchers.NextChange = host{s}
	}
	if !t.tickers[i].idle || s.options.EveryHeartbeat {
		t.arm(i)
	}
}
