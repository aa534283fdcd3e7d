package formats

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Amend returns what Load would have if file had come after those that made base, which it leaves as it is.
func Amend(base *scenario.Scenario, file scenario.File, findings *finding.List) *scenario.Scenario {
	whole := *base
	whole.Config, whole.Nodes, whole.Events = slices.Clone(base.Config), slices.Clone(base.Nodes), slices.Clone(base.Events)
	whole.Apps, whole.Topologies = slices.Clone(base.Apps), slices.Clone(base.Topologies)
	whole.Traces, whole.Expect = slices.Clone(base.Traces), slices.Clone(base.Expect)
	whole.Labels, whole.Users, whole.Profiles = maps.Clone(base.Labels), maps.Clone(base.Users), maps.Clone(base.Profiles)
	l := &loader{findings: findings}
	l.overlay(&whole, l.use(&input{File: file}))
	return &whole
}
