package input

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/scenario"
)

// overlay lays a later file over what has been read. What it names again is
// replaced, and the rest is added.
func (l *loader) overlay(base, later *scenario.Scenario) {
	if size(base)+size(later) > maxEntries {
		l.findings.Errorf(scenario.Source{}, "limit", "the files hold more than %d properties, entries and events, which is the limit", maxEntries)
		return
	}
	base.Seed, base.Scheduler = cmp.Or(later.Seed, base.Seed), cmp.Or(later.Scheduler, base.Scheduler)
	base.Start = cmp.Or(later.Start, base.Start)
	base.Config, base.Allocations = append(base.Config, later.Config...), cmp.Or(later.Allocations, base.Allocations)
	base.Labels, base.Users = overlayMap(base.Labels, later.Labels), overlayMap(base.Users, later.Users)
	base.Profiles = overlayMap(base.Profiles, later.Profiles)
	overlayPlugins(&base.Plugins, &later.Plugins)
	base.Nodes = overlayNamed(base.Nodes, later.Nodes, func(n scenario.NodeGroup) string { return n.Name })
	base.Apps = overlayNamed(base.Apps, later.Apps, func(a scenario.App) string { return a.Name })
	base.Reservations = overlayNamed(base.Reservations, later.Reservations, func(r scenario.Reservation) string { return r.Name })
	base.Topologies = l.overlayTopologies(base.Topologies, later.Topologies)
	base.Traces, base.Events = append(base.Traces, later.Traces...), append(base.Events, later.Events...)
	if later.TraceQueues != nil {
		base.TraceQueues = later.TraceQueues
	}
	base.Expect = append(base.Expect, later.Expect...)
	base.Overrides = append(base.Overrides, later.Overrides...)
}

func size(sc *scenario.Scenario) int {
	return len(sc.Config) + len(sc.Traces) + len(sc.Events) + len(sc.Expect) + len(sc.Overrides)
}

func overlayMap[T any](base, later map[string]T) map[string]T {
	if base == nil {
		return maps.Clone(later)
	}
	maps.Copy(base, later)
	return base
}

func overlayNamed[T any](base, later []T, name func(T) string) []T {
	replaced := make(map[string]bool, len(later))
	for _, entry := range later {
		replaced[name(entry)] = true
	}
	return append(slices.DeleteFunc(base, func(entry T) bool { return replaced[name(entry)] }), later...)
}
