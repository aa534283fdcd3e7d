package input

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Amend returns what Load would have if a file that holds later had come after
// those that made base, which it leaves as it is.
func Amend(base, later *scenario.Scenario, findings *finding.List) *scenario.Scenario {
	whole := *base
	whole.Config, whole.Nodes, whole.Events = slices.Clone(base.Config), slices.Clone(base.Nodes), slices.Clone(base.Events)
	whole.Apps, whole.Topologies = slices.Clone(base.Apps), slices.Clone(base.Topologies)
	whole.Traces, whole.Expect = slices.Clone(base.Traces), slices.Clone(base.Expect)
	whole.Overrides = slices.Clone(base.Overrides)
	whole.Labels, whole.Users, whole.Profiles = maps.Clone(base.Labels), maps.Clone(base.Users), maps.Clone(base.Profiles)
	whole.Reservations, whole.Plugins.Loose = slices.Clone(base.Reservations), slices.Clone(base.Plugins.Loose)
	l := &loader{findings: findings}
	l.overlay(&whole, later)
	return &whole
}
