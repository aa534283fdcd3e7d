package capacity

// tendAutoQueues runs queueExpiryTask or queueManagementTask, once s.sim.Every has given it an interval.
func (s *Scheduler) tendAutoQueues(int) (restless bool) { return false }
