package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
)

// listedRows bounds the tables that grow with the cluster.
const listedRows = 40

func topologyFacts(r *report.Report) []fact {
	var workers, executors, pending int
	for _, t := range r.Topologies {
		workers += len(t.Workers)
		for _, w := range t.Workers {
			executors += len(w.Executors)
		}
		if t.State == report.Accepted {
			pending += t.Pending
		}
	}
	return []fact{
		{"Topologies", byState(r.Topologies, func(t report.Topology) report.AppState { return t.State })},
		{"Executors", fmt.Sprintf("%s in %s, %s waiting", Count(executors), plural(workers, "worker"), Count(pending))},
	}
}

func topologies(all []report.Topology, start report.Start) string {
	return section("Topologies, with what each is assigned", all,
		words("topology", func(t report.Topology) string { return t.Name }),
		words("user", func(t report.Topology) string { return t.User }),
		figure("priority", func(t report.Topology) string { return strconv.Itoa(t.Priority) }),
		words("state", func(t report.Topology) string { return string(t.State) }),
		figure("executors", func(t report.Topology) string { return Count(t.Executors) }),
		figure("workers", func(t report.Topology) string { return Count(len(t.Workers)) }),
		figure("cpu", func(t report.Topology) string { return oneDecimal(t.Assigned.CPU) }),
		figure("on heap", func(t report.Topology) string { return mebibytes(t.Assigned.OnHeap) }),
		figure("off heap", func(t report.Topology) string { return mebibytes(t.Assigned.OffHeap) }).ifAny(),
		words("submitted", func(t report.Topology) string { return start.Date(t.SubmitMs) }).ifAny(),
		figure("waited", func(t report.Topology) string { return Duration(t.WaitMs) }),
		figure("turnaround", func(t report.Topology) string {
			if t.State != report.Killed {
				return none
			}
			return Duration(t.TurnaroundMs)
		}).ifAny(),
		words("evicted by", func(t report.Topology) string { return strings.Join(t.EvictedBy, ", ") }).ifAny(),
	)
}

func placement(all []report.Topology) string {
	type placed struct {
		topology string
		report.Worker
	}
	var workers []placed
	for _, t := range all {
		for _, w := range t.Workers {
			workers = append(workers, placed{t.Name, w})
		}
	}
	return firstRows("Workers", workers,
		words("topology", func(p placed) string { return p.topology }),
		words("worker", func(p placed) string { return fmt.Sprintf("%s:%d", p.Node, p.Port) }),
		figure("cpu", func(p placed) string { return oneDecimal(p.Assigned.CPU) }),
		figure("memory", func(p placed) string { return mebibytes(p.Assigned.OnHeap + p.Assigned.OffHeap) }),
		words("executors", func(p placed) string { return byComponent(p.Executors) }),
	)
}

func byComponent(executors []report.Executor) string {
	var parts []string
	count := map[string]int{}
	for _, e := range executors {
		if count[e.Component]++; count[e.Component] == 1 {
			parts = append(parts, e.Component)
		}
	}
	for i, name := range parts {
		parts[i] = Count(count[name]) + " " + name
	}
	return strings.Join(parts, ", ")
}

func supervisors(nodes []report.Node) string {
	columns := []column[report.Node]{
		words("node", func(n report.Node) string { return n.Name }),
		words("rack", func(n report.Node) string { return n.Rack }),
		figure("slots", func(n report.Node) string { return Count(n.Containers) + " / " + Count(n.Slots) }),
	}
	offered := map[string]bool{}
	for _, n := range nodes {
		for resource := range n.Capacity {
			offered[resource] = true
		}
	}
	for _, resource := range resourceNames(offered) {
		columns = append(columns, figure(resource, func(n report.Node) string {
			return amount(resource, n.Used[resource]) + " / " + amount(resource, n.Capacity[resource])
		}))
	}
	return firstRows("Supervisors, used / capacity", nodes, append(columns, words("note", func(n report.Node) string {
		if n.Blacklisted {
			return "blacklisted"
		}
		return ""
	}).ifAny())...)
}

// pools shows the users only where guarantees can decide between them.
func pools(users []report.User) string {
	if !slices.ContainsFunc(users, func(u report.User) bool { return len(u.Guaranteed) > 0 }) {
		return ""
	}
	return section("Users, assigned / guaranteed", users,
		words("user", func(u report.User) string { return u.Name }),
		figure(memory, func(u report.User) string {
			return amount(memory, u.Used[memory]) + " / " + mebibytes(u.Guaranteed[memory])
		}),
		figure("cpu", func(u report.User) string { return Count(u.Used["cpu"]) + " / " + oneDecimal(u.Guaranteed["cpu"]) }),
	)
}

func unscheduled(all []report.Topology) string {
	all = slices.DeleteFunc(slices.Clone(all), func(t report.Topology) bool { return t.Reason == nil })
	return section("Topologies not running: "+Count(len(all)), all,
		words("topology", func(t report.Topology) string { return t.Name }),
		words("state", func(t report.Topology) string { return string(t.State) }),
		words("reason", func(t report.Topology) string { return string(t.Reason.Code) }),
		words("why", func(t report.Topology) string { return t.Reason.Message }),
	)
}

// firstRows is a section that stops at listedRows, and says so.
func firstRows[T any](heading string, rows []T, columns ...column[T]) string {
	if len(rows) <= listedRows {
		return section(heading, rows, columns...)
	}
	return section(heading, rows[:listedRows], columns...) + fmt.Sprintf("  (%s more; --json lists all)\n", Count(len(rows)-listedRows))
}
