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

// NoSettingDiffers stands in place of the settings that differ.
const NoSettingDiffers = "No setting differs between A and B."

// Comparison returns the tables of a comparison between the files a and b, without its findings.
func Comparison(c *report.Comparison, a, b string) string {
	var out strings.Builder
	for _, s := range slices.Concat([]sheet{settingChanges(c), sides(c, a, b)}, figureChanges(c), []sheet{expectations(c.Expectations)}) {
		out.WriteString(s.text())
	}
	return strings.TrimPrefix(out.String(), "\n")
}

// FindingsOf lists those of both runs, each once.
func FindingsOf(c *report.Comparison) []report.Finding {
	onlyInA := slices.DeleteFunc(slices.Clone(c.A.Findings), func(f report.Finding) bool { return slices.Contains(c.B.Findings, f) })
	return append(onlyInA, c.B.Findings...)
}

// SettingValue writes one side of a setting that differs.
func SettingValue(value *string) string {
	if value == nil {
		return "(not set)"
	}
	return cmp.Or(*value, "(empty)")
}

// settingsShown keeps a change of scheduler, in which every setting differs, from burying the figures.
const settingsShown = 100

func settingChanges(c *report.Comparison) sheet {
	s := tabulate("Settings that differ: "+Count(len(c.Changes)), c.Changes[:min(len(c.Changes), settingsShown)],
		words("setting", func(s report.SettingChange) string { return s.Name }),
		words("A", func(s report.SettingChange) string { return SettingValue(s.A) }),
		words("B", func(s report.SettingChange) string { return SettingValue(s.B) }),
	)
	if more := len(c.Changes) - settingsShown; more > 0 {
		s.note = fmt.Sprintf("(%s more; --json lists all)", Count(more))
	} else if len(c.Changes) == 0 {
		s.note = NoSettingDiffers
	}
	return s
}

func sides(c *report.Comparison, a, b string) sheet {
	side := func(label, file string, s report.Side) fact {
		text := fmt.Sprintf("%s: %s, on %s, for %s", file, s.Scheduler, plural(s.Nodes, "node"), Duration(s.TimeMs))
		if s.Start != "" {
			text += " from " + s.Start.Date(0)
		}
		for _, plugin := range s.Plugins {
			text += fmt.Sprintf(", with %s for %s", plugin.Name, plugin.Hook)
		}
		return fact{label, text}
	}
	s := tabulate("", []fact{side("A", a, c.A), side("B", b, c.B)},
		words("run", func(f fact) string { return f.name }), words("of", func(f fact) string { return f.value }))
	s.bare = true
	if c.A.Digest == c.B.Digest {
		s.note = "The two runs make the same decisions."
	}
	return s
}

func figureChanges(c *report.Comparison) []sheet {
	sheets := []sheet{
		clusterChanges(c.Summary), groupChanges("queue", c.Queues), groupChanges("user", c.Users),
		appChanges("Fare better", c.Gained, c.Gainers), appChanges("Fare worse", c.Lost, c.Losers),
	}
	if c.Unmatched > 0 {
		sheets = append(sheets, sheet{note: "Submitted in only one of the runs: " + Count(c.Unmatched)})
	}
	return sheets
}

func clusterChanges(summary report.Changes) sheet {
	rows := []measure{metric("wait p50", "waitP50", asTime), metric("wait p95", "waitP95", asTime), metric("wait max", "waitMax", asTime)}
	if _, counted := summary.Metrics["turnaroundMax"]; counted {
		rows = append(rows, metric("turnaround p50", "turnaroundP50", asTime), metric("turnaround p95", "turnaroundP95", asTime),
			metric("turnaround max", "turnaroundMax", asTime))
	}
	rows = append(rows, metric("makespan", "makespan", asTime))
	if _, counted := summary.Metrics["nodeHours"]; counted {
		rows = append(rows, metric("node-hours", "nodeHours", func(f float64) string { return fmt.Sprintf("%.1f", f) }))
	}
	for _, resource := range resourceNames(summary.Utilization) {
		rows = append(rows, utilization(resource))
	}
	rows = append(rows, metric("fairness", "fairness", func(f float64) string { return fmt.Sprintf("%.3f", f) }),
		metric("preempted", "preempted", asCount), metric("stuck", "stuck", asCount), metric("failed", "failed", asCount))
	if summary.Metrics["unfinished"] != (report.Change{}) {
		rows = append(rows, metric("unfinished", "unfinished", asCount))
	}
	change := func(m measure) report.Change { c, _ := m.of(summary); return c }
	s := tabulate("Cluster", rows,
		words("metric", func(m measure) string { return m.title }),
		figure("A", func(m measure) string { a, _ := m.sides(summary); return a }),
		figure("B", func(m measure) string { _, b := m.sides(summary); return b }),
		figure("change", func(m measure) string { return m.difference(change(m)) }),
	)
	if slices.ContainsFunc(rows, func(m measure) bool { return change(m).PartialA || change(m).PartialB }) {
		s.note = "A time that ends in " + partial + " is not final: some apps were not submitted, were rejected or did not finish."
	}
	return s
}

// partial follows a time that leaves something out.
const partial = "+"

func (m measure) sides(g report.Changes) (a, b string) {
	change, known := m.of(g)
	if !known {
		return none, none
	}
	a, b = m.format(change.A), m.format(change.B)
	if change.PartialA {
		a += partial
	}
	if change.PartialB {
		b += partial
	}
	return a, b
}

func (m measure) difference(change report.Change) string {
	switch size := m.format(math.Abs(change.Delta)); {
	case change.PartialB && change.Delta <= 0 || change.PartialA && change.Delta >= 0:
		return "unknown"
	case size == m.format(0):
		return none
	case change.Delta < 0:
		return "-" + size
	default:
		return "+" + size
	}
}

func groupChanges(kind string, groups []report.Changes) sheet {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g report.Changes) bool { return g.Metrics["apps"] == report.Change{} })
	columns := []column[report.Changes]{words(kind, func(g report.Changes) string {
		if g.Only != "" {
			return g.Name + " (only " + strings.ToUpper(g.Only) + ")"
		}
		return g.Name
	})}
	for _, m := range []measure{
		metric("apps", "apps", asCount), metric("wait p50", "waitP50", asTime), metric("wait p95", "waitP95", asTime),
		metric("turnaround p50", "turnaroundP50", asTime), metric("turnaround p95", "turnaroundP95", asTime), metric("makespan", "makespan", asTime),
		utilization(memory), metric("use of share", "useOfShare", func(f float64) string { return fmt.Sprintf("%.2f", f) }),
		metric("preempted", "preempted", asCount), metric("stuck", "stuck", asCount), metric("failed", "failed", asCount),
	} {
		columns = append(columns, figure(m.title, m.cell).ifAny())
	}
	return tabulate("By "+kind+", A -> B where it changes", groups, columns...)
}

func (m measure) cell(g report.Changes) string {
	switch a, b := m.sides(g); {
	case g.Only == "b":
		return b
	case a == b || g.Only == "a":
		return a
	default:
		return a + " -> " + b
	}
}

func appChanges(heading string, count int, apps []report.AppChange) sheet {
	if heading += ": " + Count(count); count > len(apps) {
		heading += ", of which these change most"
	}
	return tabulate(heading, apps,
		words("name", func(a report.AppChange) string { return a.Name }),
		words("user", func(a report.AppChange) string { return a.User }),
		words("queue", func(a report.AppChange) string { return cmp.Or(a.Queue, none) }).ifAny(),
		words("in B it", func(a report.AppChange) string { return a.Message }),
	)
}

// Expectations returns a line for each, with the place where it is written.
func Expectations(all []report.Expectation) string { return expectations(all).text() }

// PlaceOf says where an expectation is written.
func PlaceOf(e report.Expectation) string { return fmt.Sprintf("%s:%d", e.File, e.Line) }

func expectations(all []report.Expectation) sheet {
	verdicts, met := map[bool]string{true: "met", false: "MISSED"}, 0
	for _, e := range all {
		if e.Passed {
			met++
		}
	}
	s := tabulate(fmt.Sprintf("Expectations: %d of %d met", met, len(all)), all,
		words("verdict", func(e report.Expectation) string { return verdicts[e.Passed] }),
		words("where", PlaceOf),
		words("why", func(e report.Expectation) string { return e.Message }),
	)
	s.bare = true
	return s
}
