package sim

// tick rings the alarm, whose place is 0, or runs a periodic task.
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
	switch task := t.tickers[i].task; task {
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
	if !t.tickers[i].idle || s.options.EveryHeartbeat {
		t.arm(i)
	}
}
