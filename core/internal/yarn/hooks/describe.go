package hooks

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// Describe writes the plugins' latest answers for an app. The app may be nil.
func (h *Hooks) Describe(app *cluster.App) (lines []string) {
	if app == nil || app.Queue == nil {
		return nil
	}
	if h.HasPlacement() {
		lines = append(lines, h.Placement.DescribeLatest(app.Chosen, "container"))
	}
	if !h.HasShare() {
		return lines
	}
	partition := 0
	if len(app.Asks) > 0 {
		partition = app.Asks[0].Partition
	}
	describe := func(who string, m *member, used *resource.Vector) {
		lines = append(lines, h.Share.DescribeShare(who, &h.sent, m.share, h.amounts(used)))
	}
	describe(app.Queue.Path, h.members.find(app.Queue, partition), &app.Queue.Usage[partition].Used)
	user := h.userMember(app, partition)
	if user.share != nil {
		describe(h.state.Spec.Users[app.Spec.User].Name+" in that queue", user, &user.used)
	}
	return lines
}
