package display

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
)

// measure is one figure of a comparison.
type measure struct {
	title  string
	of     func(report.Changes) (report.Change, bool)
	format func(float64) string
}

func metric(title, name string, format func(float64) string) measure {
	return measure{title, func(c report.Changes) (report.Change, bool) { change, ok := c.Metrics[name]; return change, ok }, format}
}

func utilization(resource string) measure {
	return measure{resource + " use", func(c report.Changes) (report.Change, bool) { change, ok := c.Utilization[resource]; return change, ok }, percent}
}

func asTime(ms float64) string { return Duration(int64(ms)) }
func asCount(n float64) string { return Count(int64(n)) }

// Comparison returns the tables of a comparison between the files a and b, without its findings.
func Comparison(c *report.Comparison, a, b string) string {
	side := func(label, file string, s report.Side) fact {
		text := fmt.Sprintf("%s: %s, on %s, for %s", file, s.Scheduler, plural(s.Nodes, "node"), Duration(s.TimeMs))
		for _, plugin := range s.Plugins {
			text += fmt.Sprintf(", with %s for %s", plugin.Name, plugin.Hook)
		}
		return fact{label, text}
	}
	out := grid([]fact{side("A", a, c.A), side("B", b, c.B)}, words("", func(f fact) string { return f.name }), words("", func(f fact) string { return f.value }))
	if c.A.Digest == c.B.Digest {
		out += "The two runs make the same decisions.\n"
	}
	out += clusterChanges(c.Summary) + groupChanges("queue", c.Queues) + groupChanges("user", c.Users) +
		appChanges("Fare better", c.Gained, c.Gainers) + appChanges("Fare worse", c.Lost, c.Losers)
	if c.Unmatched > 0 {
		out += "\nSubmitted in only one of the runs: " + Count(c.Unmatched) + "\n"
	}
	return out + Expectations(c.Expectations)
}

func clusterChanges(summary report.Changes) string {
	rows := []measure{
		metric("wait p50", "waitP50", asTime), metric("wait p95", "waitP95", asTime), metric("wait max", "waitMax", asTime),
		metric("makespan", "makespan", asTime),
	}
	if _, counted := summary.Metrics["nodeHours"]; counted {
		rows = append(rows, metric("node-hours", "nodeHours", func(f float64) string { return fmt.Sprintf("%.1f", f) }))
	}
	for _, resource := range resourceNames(summary.Utilization) {
		rows = append(rows, utilization(resource))
	}
	rows = append(rows, metric("fairness", "fairness", func(f float64) string { return fmt.Sprintf("%.3f", f) }),
		metric("preempted", "preempted", asCount), metric("stuck", "stuck", asCount), metric("failed", "failed", asCount))
	change := func(m measure) report.Change { c, _ := m.of(summary); return c }
	return section("Cluster", rows,
		words("metric", func(m measure) string { return m.title }),
		figure("A", func(m measure) string { return m.format(change(m).A) }),
		figure("B", func(m measure) string { return m.format(change(m).B) }),
		figure("change", func(m measure) string {
			switch size := m.format(math.Abs(change(m).Delta)); {
			case size == m.format(0):
				return none
			case change(m).Delta < 0:
				return "-" + size
			default:
				return "+" + size
			}
		}),
	)
}

func groupChanges(kind string, groups []report.Changes) string {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g report.Changes) bool { return g.Metrics["apps"] == report.Change{} })
	columns := []column[report.Changes]{words(kind, func(g report.Changes) string {
		if g.Only != "" {
			return g.Name + " (only " + strings.ToUpper(g.Only) + ")"
		}
		return g.Name
	})}
	for _, m := range []measure{
		metric("apps", "apps", asCount), metric("wait p50", "waitP50", asTime), metric("wait p95", "waitP95", asTime), metric("makespan", "makespan", asTime),
		utilization(memory), metric("use of share", "useOfShare", func(f float64) string { return fmt.Sprintf("%.2f", f) }),
		metric("preempted", "preempted", asCount), metric("stuck", "stuck", asCount), metric("failed", "failed", asCount),
	} {
		columns = append(columns, figure(m.title, m.cell).ifAny())
	}
	return section("By "+kind+", A -> B where it changes", groups, columns...)
}

func (m measure) cell(g report.Changes) string {
	change, ok := m.of(g)
	switch a, b := m.format(change.A), m.format(change.B); {
	case !ok:
		return none
	case g.Only == "b":
		return b
	case a == b || g.Only == "a":
		return a
	default:
		return a + " -> " + b
	}
}

func appChanges(heading string, count int, apps []report.AppChange) string {
	if heading += ": " + Count(count); count > len(apps) {
		heading += ", of which these change most"
	}
	return section(heading, apps,
		words("name", func(a report.AppChange) string { return a.Name }),
		words("user", func(a report.AppChange) string { return a.User }),
		words("queue", func(a report.AppChange) string { return cmp.Or(a.Queue, none) }).ifAny(),
		words("in B it", func(a report.AppChange) string { return a.Message }),
	)
}

// Expectations returns a line for each, with the place where it is written.
func Expectations(all []report.Expectation) string {
	verdicts, met := map[bool]string{true: "met", false: "MISSED"}, 0
	for _, e := range all {
		if e.Passed {
			met++
		}
	}
	return section(fmt.Sprintf("Expectations: %d of %d met", met, len(all)), all,
		words("", func(e report.Expectation) string { return verdicts[e.Passed] }),
		words("", func(e report.Expectation) string { return fmt.Sprintf("%s:%d", e.File, e.Line) }),
		words("", func(e report.Expectation) string { return e.Message }),
	)
}
