package display

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Report returns a run's tables, without its findings.
func Report(r *report.Report) string {
	if r.Scheduler == scenario.Storm {
		return summary(r, topologyFacts(r)) + topologies(r.Topologies) + placement(r.Topologies) +
			supervisors(r.Nodes) + pools(r.Users) + unscheduled(r.Topologies) + Plugins(r.Plugins)
	}
	return summary(r, append(appFacts(r), estimateFacts(r.Apps)...)) + queueWaits(r) + history(r.History) + queueUse(r.Queues) + reservations(r.Reservations) + reasons(r.Apps) + Plugins(r.Plugins)
}

// fact is one line of the summary.
type fact struct{ name, value string }

func summary(r *report.Report, workload []fact) string {
	facts := []fact{
		{"Scheduler", fmt.Sprintf("%s, on %s", r.Scheduler, plural(len(r.Nodes), "node"))},
		{"Simulated", Duration(r.TimeMs)},
	}
	facts = append(facts, workload...)
	var used []string
	for _, name := range resourceNames(r.Summary.Utilization) {
		used = append(used, name+" "+percent(r.Summary.Utilization[name]))
	}
	facts = append(facts, fact{"Utilization", cmp.Or(strings.Join(used, ", "), none)}, fact{"Digest", r.Digest})
	return grid(facts, words("", func(f fact) string { return f.name }), words("", func(f fact) string { return f.value }))
}

func appFacts(r *report.Report) []fact {
	if len(r.Apps) == 0 {
		return []fact{{"Apps", noneSubmitted}}
	}
	s := r.Summary
	containers := Count(s.Containers) + " allocated"
	if s.Preempted > 0 {
		containers += ", " + Count(s.Preempted) + " preempted"
	}
	facts := []fact{
		{"Apps", byState(r.Apps, func(a report.App) report.AppState { return a.State })},
		{"Containers", containers},
		{"Wait", fmt.Sprintf("p50 %s, p95 %s, max %s", Duration(s.WaitMs.P50), Duration(s.WaitMs.P95), Duration(s.WaitMs.Max))},
	}
	if s.MakespanMs > 0 {
		facts = append(facts, fact{"Makespan", Duration(s.MakespanMs)})
	}
	return append(facts, fact{"Node-hours", fmt.Sprintf("%.1f", s.NodeHours)}, fact{"Fairness", fmt.Sprintf("%.3f", s.Fairness)})
}

const noneSubmitted = "none submitted"

func byState[T any](all []T, state func(T) report.AppState) string {
	count := map[report.AppState]int{}
	for _, one := range all {
		count[state(one)]++
	}
	var parts []string
	for _, s := range []report.AppState{report.Finished, report.Running, report.Accepted, report.Rejected, report.Failed, report.Killed} {
		if count[s] > 0 {
			parts = append(parts, Count(count[s])+" "+string(s))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), noneSubmitted)
}

// Findings returns one line for each finding, as a compiler would write it.
func Findings(findings []report.Finding) string {
	var out strings.Builder
	for _, finding := range findings {
		out.WriteString(Text(finding.String()) + "\n")
	}
	return out.String()
}

// Tally returns the last line of a check.
func Tally(findings []report.Finding) string {
	count := map[report.Severity]int{}
	for _, finding := range findings {
		count[finding.Severity]++
	}
	verdict := "Accepted"
	if count[report.Error] > 0 {
		verdict = "Refused"
	}
	return fmt.Sprintf("%s: %s, %s.\n", verdict, plural(count[report.Error], "error"), plural(count[report.Warning], "warning"))
}

// Examples returns the list of bundled examples.
func Examples(examples []core.Example) string {
	return grid(examples,
		words("name", func(e core.Example) string { return e.Name }),
		words("story", func(e core.Example) string { return e.Story }),
	)
}
