package core

func (s *setup) startFair() (simulation, *Error) { return s.unavailable() }
