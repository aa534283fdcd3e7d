package workload

import (
	"strconv"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Builder makes a Plan in two steps, because the scheduler needs the cluster
// before it can say to which queues a trace may be dealt.
type Builder struct {
	Plan     *Plan
	scenario *scenario.Scenario
	findings *finding.List
	profiles map[string]resource.Vector

	nodes, apps, users, reservations map[string]int
	// added gives, for each of the scenario's addNodes events, the nodes that it adds.
	added map[int]Event
}

// NewBuilder lays out the scenario's cluster. Faults go to findings.
func NewBuilder(sc *scenario.Scenario, types resource.Types, findings *finding.List) *Builder {
	b := &Builder{
		Plan: &Plan{Types: types}, scenario: withOverrides(sc, findings), findings: findings,
		profiles: map[string]resource.Vector{},
		nodes:    map[string]int{}, apps: map[string]int{}, users: map[string]int{},
		added: map[int]Event{},
	}
	b.addCluster()
	return b
}

// Finish adds the apps and the events. Leaves are the queues that take the jobs
// of a trace that names none; smallest and largest are YARN's built-in profiles.
func (b *Builder) Finish(leaves []string, smallest, largest resource.Vector) {
	b.profiles["minimum"], b.profiles["maximum"] = smallest, largest
	b.addReservations()
	b.addApps(leaves)
	if !b.findings.Failed() {
		b.addEvents()
		b.addSubmissions()
	}
}

// copies is how many of a thing a count asks for.
func copies(count *int) int {
	if count == nil {
		return 1
	}
	return *count
}

// copyName is the name of the i-th of them.
func copyName(name string, count *int, i int) string {
	if count == nil {
		return name
	}
	return name + "-" + strconv.Itoa(i)
}

// find resolves a reference to a node or an app.
func (b *Builder) find(kind string, known map[string]int, name string, at scenario.Source) (int, bool) {
	i, ok := known[name]
	if _, counted := known[name+"-0"]; !ok && counted {
		b.findings.Errorf(at, "unknown-name", "%q has a count, so name one of its %ss, such as %q", name, kind, name+"-0")
	} else if !ok {
		b.findings.Errorf(at, "unknown-name", "no %s is named %q", kind, name)
	}
	return i, ok
}

// inCycle returns an index from which following after never ends, or -1.
func inCycle(after []int) int {
	walk := make([]int, len(after)) // the walk that first reached each index, from 1
	for start := range after {
		i := start
		for ; i >= 0 && walk[i] == 0; i = after[i] {
			walk[i] = start + 1
		}
		if i >= 0 && walk[i] == start+1 {
			return i
		}
	}
	return -1
}
