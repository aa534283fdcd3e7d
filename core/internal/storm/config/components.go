package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/internal/storm/status"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	maxTaskParallelismKey = "topology.max.task.parallelism"
	// systemComponent is the source of ticks, which Nimbus adds to every topology.
	systemComponent = "__system"
)

// addUserComponents adds the spouts and bolts. Their numbers of tasks follow ServerUtils.getComponentParallelism.
func (r *reader) addUserComponents(t *TopologyDetails, entry *scenario.Topology, c *properties) {
	defaults := componentDefaults(c)
	mostTasks := c.integer(maxTaskParallelismKey, maxTasks+1, 1)
	for _, written := range entry.Components {
		parallelism := valueOr(written.Parallelism, 1)
		tasks := valueOr(written.Tasks, c.integer("topology.tasks", parallelism, 0))
		switch {
		case t.byName[written.Name] != nil:
			r.findings.Errorf(written.Source, "duplicate-name", "two components of %q are named %q", entry.Name, written.Name)
		case strings.HasPrefix(written.Name, "__"):
			r.findings.Errorf(written.Source, "bad-value",
				"%q starts with __, which Storm keeps for its own components", written.Name)
		case parallelism < 1 || tasks < 0:
			r.findings.Errorf(written.Source, "bad-value",
				"%q needs a parallelism of at least 1, and its tasks cannot be negative", written.Name)
		}
		added := t.add(&Component{Name: written.Name, parallelism: parallelism, Tasks: min(tasks, mostTasks)})
		added.Request = r.request(componentAmounts(&written, defaults), written.Source)
		for _, shared := range written.Shared {
			added.Regions |= r.addRegion(t, shared, written.Source)
		}
	}
	for i, written := range entry.Components {
		for _, input := range written.Inputs {
			r.addInput(t, t.Components[i], input, written.Source)
		}
	}
	t.computeComponentMap()
}

// componentDefaults is what a component asks for where it gives no amount of its own.
func componentDefaults(c *properties) map[string]float64 {
	amounts := map[string]float64{
		resources.CPUKey:     c.amount(componentCPUKey, 10),
		resources.OnHeapKey:  c.amount(componentOnHeapKey, 128),
		resources.OffHeapKey: c.amount(componentOffHeapKey, 0),
	}
	maps.Copy(amounts, c.resourceMap(c.get(componentResourcesKey)))
	return amounts
}

// componentAmounts returns the defaults, with the component's own amounts in their place.
func componentAmounts(c *scenario.Component, defaults map[string]float64) map[string]float64 {
	amounts := maps.Clone(defaults)
	if c.CPU != nil {
		amounts[resources.CPUKey] = *c.CPU
	}
	if c.OnHeap != nil {
		amounts[resources.OnHeapKey] = float64(*c.OnHeap)
	}
	if c.OffHeap != nil {
		amounts[resources.OffHeapKey] = float64(*c.OffHeap)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Resources)) {
		amounts[normalizeName(name)] = c.Resources[name]
	}
	return amounts
}

func (r *reader) addInput(t *TopologyDetails, bolt *Component, input scenario.Input, at scenario.Source) {
	if input.From == systemComponent {
		r.addSystemInput(t, bolt, at)
		return
	}
	from := t.byName[input.From]
	if from == nil {
		r.findings.Errorf(at, "unknown-name", "%q reads from %q, which is not a component of this topology%s",
			bolt.Name, input.From, didYouMean(input.From, t.byName))
		return
	}
	if !slices.Contains(bolt.Parents, from) {
		bolt.Parents = append(bolt.Parents, from)
	}
	// Flux writes LOCAL_OR_SHUFFLE, and the Storm UI writes local_or_shuffle.
	grouping := strings.ToLower(cmp.Or(input.Grouping, "shuffle"))
	switch strings.NewReplacer("_", "", "-", "").Replace(grouping) {
	case "shuffle", "localorshuffle":
		bolt.ShuffledFrom = append(bolt.ShuffledFrom, from)
	case "fields", "partialkey", "all", "global", "direct", "none", "custom":
	default:
		r.findings.Errorf(at, "bad-value",
			"a grouping is shuffle, localOrShuffle, fields, partialKey, all, global, direct, none or custom, not %.80q",
			input.Grouping)
	}
}

// addSystemInput keeps a quirk of TopologyDetails.computeComponentMap, which looks
// for a bolt's inputs only among the user's components. Nimbus accepts the
// topology, and its scheduler then throws an exception in every round.
func (r *reader) addSystemInput(t *TopologyDetails, bolt *Component, at scenario.Source) {
	failure := status.Because(report.SystemInput,
		"%s reads from %s. Nimbus accepts that, but the scheduler throws an exception when it builds the topology's graph; "+
			"delete the stream, and set topology.tick.tuple.freq.secs to get ticks", bolt.Name, systemComponent)
	failure.Text = status.InternalError
	t.Unschedulable = cmp.Or(t.Unschedulable, &failure)
	bolt.readsSystem = true
	r.findings.Warnf(at, "system-input", "this topology is never scheduled: %s", failure.Reason.Message)
}

// computeComponentMap links parents to their children, and orders both as
// TopologyDetails.computeComponentMap does.
func (t *TopologyDetails) computeComponentMap() {
	var spouts, bolts []*Component
	for _, c := range t.Components {
		if len(c.Parents) == 0 && !c.readsSystem {
			spouts = append(spouts, c)
		} else {
			bolts = append(bolts, c)
		}
	}
	spouts, bolts = submittedOrder(spouts), submittedOrder(bolts)
	t.UserComponents = java.MapOrder(slices.Concat(spouts, bolts), java.DefaultCapacity, (*Component).nameHash)
	for _, bolt := range bolts {
		for _, parent := range bolt.Parents {
			parent.Children = append(parent.Children, bolt)
		}
	}
	for _, c := range t.Components {
		c.Children = java.MapOrder(c.Children, java.DefaultCapacity, (*Component).nameHash)
	}
}

// submittedOrder passes the spouts or the bolts through the four HashMaps that they
// meet before the scheduler: two in TopologyBuilder, one that Thrift reads, and a copy of that.
func submittedOrder(components []*Component) []*Component {
	n := len(components)
	for _, capacity := range []int{java.DefaultCapacity, java.DefaultCapacity, 2 * n, n} {
		components = java.MapOrder(components, capacity, (*Component).nameHash)
	}
	return components
}
