package capacity

// CountedTypes implements sim.Myopic: the default calculator sees only memory.
func (s *Scheduler) CountedTypes() int { return s.calc.Counted() }
