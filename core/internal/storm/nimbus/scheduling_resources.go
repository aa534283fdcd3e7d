package nimbus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/internal/storm/status"
	"github.com/fairground-sim/fairground/core/report"
)

// schedulingResources holds the sums over the whole cluster that decide whether a search is made,
// and when enough has been evicted (ResourceAwareScheduler.TopologySchedulingResources).
type schedulingResources struct {
	// generics names the generic resources that Nimbus has seen.
	generics            resources.Names
	required, available usage
	// scheduled is what the topology has. After a failed search it includes what the
	// search had placed, although that also counts as available.
	scheduled usage
	// remaining is what eviction must still free. Storm does not subtract what was free before.
	remaining usage
}

// usage is an amount in the two ways that Storm counts it here.
type usage struct {
	// nonShared sums the executors' own requests.
	nonShared resources.Vector
	// memory includes the shared regions.
	memory float64
}

// shortage is a resource of which the whole cluster has too little.
type shortage struct {
	kind              int
	needed, available float64
}

func (r *Run) newSchedulingResources(t *cluster.Topology) *schedulingResources {
	s := &schedulingResources{
		generics:  r.Cluster.Setup.Generics[:r.Cluster.Generics],
		required:  usage{nonShared: t.ExecutorTotal.Vector(), memory: t.RequestedMemory()},
		scheduled: r.usageOf(t, t.Workers),
	}
	// Cluster.getNonBlacklistedClusterAvailableResources.
	for _, n := range r.currentTopography().Nodes {
		if n.Usable() {
			s.available.nonShared.Add(&n.Capacity)
			s.available.nonShared.Remove(&n.Used)
		}
	}
	s.available.memory = s.available.nonShared[resources.Memory]
	r.Cluster.Spend(len(r.Cluster.Nodes) * cluster.EffortPerSortedItem)
	return s
}

// usageOf sums some workers of a topology.
func (r *Run) usageOf(t *cluster.Topology, workers []*cluster.Worker) usage {
	if len(workers) == 0 {
		return usage{}
	}
	var nonShared resources.Request
	for id, placed := range t.PlacedIn(workers) {
		if placed {
			nonShared.Add(&t.Executors[id].Component.Request)
		}
	}
	memory := 0.0
	for _, w := range workers {
		memory += w.Assigned.Memory()
	}
	r.Cluster.Spend(len(t.Executors))
	return usage{nonShared: nonShared.Vector(), memory: memory + t.SharedOnNodes(workers)}
}

// shortages lists the resources for which TopologySchedulingResources.canScheduleAvailable fails.
func (s *schedulingResources) shortages() (shortages []shortage) {
	available := s.available.nonShared
	available.Add(&s.scheduled.nonShared)
	availableMemory := s.available.memory + s.scheduled.memory
	for kind, needed := range s.required.nonShared {
		if kind == resources.Memory && availableMemory < s.required.memory {
			shortages = append(shortages, shortage{kind, s.required.memory, availableMemory})
		} else if available[kind] < needed {
			shortages = append(shortages, shortage{kind, needed, available[kind]})
		}
	}
	return shortages
}

// explain gives the reason for some shortages. Its code is that of the resource with the smallest part available.
func (s *schedulingResources) explain(shortages []shortage) (why status.Status) {
	slices.SortStableFunc(shortages, func(a, b shortage) int { return cmp.Compare(a.available/a.needed, b.available/b.needed) })
	var parts []string
	for _, short := range shortages {
		kind := short.kind
		parts = append(parts, fmt.Sprintf("it needs %s and the cluster has %s for it, which is %s short",
			s.generics.Describe(kind, short.needed),
			resources.Amount(kind, short.available), resources.Amount(kind, short.needed-short.available)))
		why.AddShortfall(s.generics.Name(kind), short.needed, short.available, "")
	}
	why.Reason = report.Reason{Code: status.OutOf(shortages[0].kind), Message: strings.Join(parts, "; ")}
	return why
}

// setRemaining follows TopologySchedulingResources.setRemainingRequiredResources, which comes before each series of evictions.
func (s *schedulingResources) setRemaining(scheduled usage) {
	s.scheduled = scheduled
	s.remaining = usage{nonShared: s.required.nonShared, memory: s.required.memory - scheduled.memory}
	s.remaining.nonShared.Remove(&scheduled.nonShared)
}

// addEvicted counts an evicted topology's resources on whichever nodes they are, and reports whether enough
// has been evicted (TopologySchedulingResources.adjustResourcesForEvictedTopology and canSchedule).
func (s *schedulingResources) addEvicted(freed usage) (enough bool) {
	s.available.nonShared.Add(&freed.nonShared)
	s.available.memory += freed.memory
	s.remaining.nonShared.Remove(&freed.nonShared)
	s.remaining.memory -= freed.memory
	return s.remaining.nonShared == resources.Vector{} && s.remaining.memory <= 0 && len(s.shortages()) == 0
}

// remainingText is the text of TopologySchedulingResources.getRemainingRequiredResourcesMessage.
func (s *schedulingResources) remainingText() string {
	var text strings.Builder
	remaining, available := &s.remaining.nonShared, s.available.nonShared
	available.Remove(&s.scheduled.nonShared)
	if s.remaining.memory > 0 {
		fmt.Fprintf(&text, "Additional Memory Required: %s MB (Available: %s MB). ",
			java.DoubleString(s.remaining.memory), java.DoubleString(available[resources.Memory]))
	}
	if remaining[resources.CPU] > 0 {
		fmt.Fprintf(&text, "Additional CPU Required: %s%% CPU (Available: %s %% CPU).",
			java.DoubleString(remaining[resources.CPU]), java.DoubleString(available[resources.CPU]))
	}
	if slices.Max(remaining[resources.FirstGeneric:]) > 0 {
		fmt.Fprintf(&text, " Additional Topology Required Resources: %s Cluster Available Resources: %s.  ",
			s.normalizedText(remaining), s.normalizedText(&available))
	}
	return text.String()
}

// normalizedText is the text of NormalizedResources.toString.
func (s *schedulingResources) normalizedText(amounts *resources.Vector) string {
	names := slices.Concat([]string(s.generics), []string{resources.CPUKey})
	var entries []string
	for _, name := range java.MapOrder(names, java.DefaultCapacity, java.StringHash) {
		kind := resources.CPU
		if name != resources.CPUKey {
			kind = resources.FirstGeneric + slices.Index(s.generics, name)
		}
		entries = append(entries, name+"="+java.DoubleString(amounts[kind]))
	}
	return "Normalized resources: {" + strings.Join(entries, ", ") + "}"
}
