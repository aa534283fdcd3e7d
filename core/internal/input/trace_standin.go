package input

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// borrowNodes takes the traces' own clusters, if no file has another.
func borrowNodes(whole *scenario.Scenario, traces []*trace) {
	if len(whole.Nodes) > 0 || slices.ContainsFunc(whole.Events, func(e scenario.Event) bool { return len(e.AddNodes) > 0 }) {
		return
	}
	for _, t := range traces {
		whole.Nodes = overlayNamed(whole.Nodes, t.nodes, func(n scenario.NodeGroup) string { return n.Name })
	}
}

// StandInQueues lets traces run when no file configures a scheduler: the queues that they name share the cluster equally.
func StandInQueues(whole *scenario.Scenario, findings *finding.List) {
	configures := func(p scenario.Property) bool {
		return p.Name == capacityPrefix+"root.queues" || p.Name == "yarn.resourcemanager.scheduler.class"
	}
	if len(whole.Traces) == 0 || slices.ContainsFunc(whole.Config, configures) || whole.Allocations != nil || cmp.Or(whole.Scheduler, scenario.Capacity) != scenario.Capacity {
		return
	}
	var config scenario.Config
	at := scenario.Source{File: whole.Traces[0].Source.File}
	set := func(name, value string) {
		config = append(config, scenario.Property{Name: name, Value: value, Source: at})
	}
	children := namedQueues(whole)
	for _, parent := range slices.Sorted(maps.Keys(children)) {
		names := slices.Sorted(maps.Keys(children[parent]))
		set(capacityPrefix+parent+".queues", strings.Join(names, ","))
		for _, name := range names {
			path := parent + "." + name
			if set(capacityPrefix+path+".capacity", "1w"); children[path] == nil {
				set(capacityPrefix+path+".user-limit-factor", "-1")
			}
		}
	}
	set(capacityPrefix+"resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
	set(capacityPrefix+"maximum-am-resource-percent", "0.5")
	set(capacityPrefix+"maximum-applications", "1000000")
	// YARN cuts these down to the largest node.
	set("yarn.scheduler.maximum-allocation-mb", "1073741824")
	set("yarn.scheduler.maximum-allocation-vcores", "1048576")
	whole.Config = append(config, whole.Config...)
	findings.Warnf(at, "stand-in-queues", "no file lists the queues, so those that the jobs name share the cluster equally; give your capacity-scheduler.xml or allocation file too")
}

// namedQueues lists each parent's children.
func namedQueues(whole *scenario.Scenario) map[string]map[string]bool {
	const most, deepest = 1000, 20
	paths := map[string]bool{}
	note := func(queue string) {
		if len(paths) < most && strings.Count(queue, ".") < deepest {
			paths[strings.TrimPrefix(queue, "root.")] = true
		}
	}
	for _, app := range whole.Apps {
		note(cmp.Or(app.Queue, "default"))
	}
	for _, queue := range whole.TraceQueues {
		note(queue)
	}
	for _, t := range whole.Traces {
		for _, queue := range t.Queues {
			note(queue)
		}
		for i := range t.Jobs {
			note(t.Jobs[i].Queue)
		}
	}
	if delete(paths, ""); len(paths) == 0 {
		paths["default"] = true
	}
	children := map[string]map[string]bool{}
	for path := range paths {
		parent := "root"
		for name := range strings.SplitSeq(path, ".") {
			if children[parent] == nil {
				children[parent] = map[string]bool{}
			}
			children[parent][name], parent = true, parent+"."+name
		}
	}
	return children
}
