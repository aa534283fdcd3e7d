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

func topologyFacts(r *report.Report) []summaryLine {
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
	return []summaryLine{
		{"Topologies", byState(r.Topologies, func(t report.Topology) report.AppState { return t.State })},
		{"Executors", fmt.Sprintf("%s in %s, %s waiting", Count(executors), plural(workers, "worker"), Count(pending))},
	}
}

func topologies(all []report.Topology, start report.Start) string {
	return section("Topologies, with what each is assigned", all,
		textColumn("topology", func(t report.Topology) string { return t.Name }),
		textColumn("user", func(t report.Topology) string { return t.User }),
		numberColumn("priority", func(t report.Topology) string { return strconv.Itoa(t.Priority) }),
		textColumn("state", func(t report.Topology) string { return string(t.State) }),
		numberColumn("executors", func(t report.Topology) string { return Count(t.Executors) }),
		numberColumn("workers", func(t report.Topology) string { return Count(len(t.Workers)) }),
		numberColumn("cpu", func(t report.Topology) string { return oneDecimal(t.Assigned.CPU) }),
		numberColumn("on heap", func(t report.Topology) string { return mebibytes(t.Assigned.OnHeap) }),
		numberColumn("off heap", func(t report.Topology) string { return mebibytes(t.Assigned.OffHeap) }).omitIfEmpty(),
		textColumn("submitted", func(t report.Topology) string { return start.Date(t.SubmitMs) }).omitIfEmpty(),
		numberColumn("waited", func(t report.Topology) string { return Duration(t.WaitMs) }),
		numberColumn("turnaround", func(t report.Topology) string {
			if t.State != report.Killed {
				return none
			}
			return Duration(t.TurnaroundMs)
		}).omitIfEmpty(),
		textColumn("evicted by", func(t report.Topology) string { return strings.Join(t.EvictedBy, ", ") }).omitIfEmpty(),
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
		textColumn("topology", func(p placed) string { return p.topology }),
		textColumn("worker", func(p placed) string { return fmt.Sprintf("%s:%d", p.Node, p.Port) }),
		numberColumn("cpu", func(p placed) string { return oneDecimal(p.Assigned.CPU) }),
		numberColumn("memory", func(p placed) string { return mebibytes(p.Assigned.OnHeap + p.Assigned.OffHeap) }),
		textColumn("executors", func(p placed) string { return byComponent(p.Executors) }),
	)
}

func byComponent(executors []report.Executor) string {
	var parts []string
	count := map[string]int{}
	for _, e := range executors {
		count[e.Component]++
		if count[e.Component] == 1 {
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
		textColumn("node", func(n report.Node) string { return n.Name }),
		textColumn("rack", func(n report.Node) string { return n.Rack }),
		numberColumn("slots", func(n report.Node) string { return Count(n.Containers) + " / " + Count(n.Slots) }),
	}
	offered := map[string]bool{}
	for _, n := range nodes {
		for resource := range n.Capacity {
			offered[resource] = true
		}
	}
	for _, resource := range resourceNames(offered) {
		columns = append(columns, numberColumn(resource, func(n report.Node) string {
			return amount(resource, n.Used[resource]) + " / " + amount(resource, n.Capacity[resource])
		}))
	}
	return firstRows("Supervisors, used / capacity", nodes, append(columns, textColumn("note", func(n report.Node) string {
		if n.Blacklisted {
			return "blacklisted"
		}
		return ""
	}).omitIfEmpty())...)
}

// pools shows the users only if some user has a guarantee.
func pools(users []report.User) string {
	if !slices.ContainsFunc(users, func(u report.User) bool { return len(u.Guaranteed) > 0 }) {
		return ""
	}
	return section("Users, assigned / guaranteed", users,
		textColumn("user", func(u report.User) string { return u.Name }),
		numberColumn(memory, func(u report.User) string {
			return amount(memory, u.Used[memory]) + " / " + mebibytes(u.Guaranteed[memory])
		}),
		numberColumn("cpu", func(u report.User) string { return Count(u.Used["cpu"]) + " / " + oneDecimal(u.Guaranteed["cpu"]) }),
	)
}

func unscheduled(all []report.Topology) string {
	all = slices.DeleteFunc(slices.Clone(all), func(t report.Topology) bool { return t.Reason == nil })
	return section("Topologies not running: "+Count(len(all)), all,
		textColumn("topology", func(t report.Topology) string { return t.Name }),
		textColumn("state", func(t report.Topology) string { return string(t.State) }),
		textColumn("reason", func(t report.Topology) string { return string(t.Reason.Code) }),
		textColumn("why", func(t report.Topology) string { return t.Reason.Message }),
	)
}

// firstRows is a section that stops at listedRows, and says so.
func firstRows[T any](heading string, rows []T, columns ...column[T]) string {
	if len(rows) <= listedRows {
		return section(heading, rows, columns...)
	}
	return section(heading, rows[:listedRows], columns...) +
		fmt.Sprintf("  (%s more; --json lists all)\n", Count(len(rows)-listedRows))
}
