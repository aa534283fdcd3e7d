package core

func (s *setup) startStorm() (simulation, *Error) { return s.unavailable() }
