package core

// refuseReservations is for Storm, which books nothing ahead.
func (s *setup) refuseReservations() {
	const why = "reservations belong to YARN, and the scheduler is Storm's"
	if all := s.scenario.Reservations; len(all) > 0 {
		s.findings.Errorf(all[0].Source, "wrong-scheduler", why)
	}
	for _, event := range s.scenario.Events {
		if event.UpdateReservation != nil || event.DeleteReservation != "" {
			s.findings.Errorf(event.Source, "wrong-scheduler", why)
		}
	}
}
