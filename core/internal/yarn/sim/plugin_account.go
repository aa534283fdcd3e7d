package sim

import "github.com/fairground-sim/fairground/core/internal/resource"

// Plugins implements diagnosis.Subject.
func (w *subject) Plugins() (lines []string) {
	s, app := w.sim, w.app()
	if app == nil || app.Queue == nil {
		return nil
	}
	if s.Steered() {
		lines = append(lines, s.plugins.Placement.DescribeLatest(app.chosen, "container"))
	}
	if !s.Sharing() {
		return lines
	}
	partition := 0
	if len(app.Asks) > 0 {
		partition = app.Asks[0].Partition
	}
	describe := func(who string, member *seat, used *resource.Vector) {
		lines = append(lines, s.plugins.Share.DescribeShare(who, &s.plugins.cluster, member.share, s.amounts(used)))
	}
	describe(app.Queue.Path, s.plugins.ledger.find(app.Queue, partition), &app.Queue.Books[partition].Used)
	if user := s.userSeat(app, partition); user.share != nil {
		describe(s.Plan.Users[app.Spec.User].Name+" in that queue", user, &user.used)
	}
	return lines
}
