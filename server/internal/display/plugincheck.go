package display

import (
	"strings"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/plugincheck"
)

// PluginCheck returns what `plugin check` found.
func PluginCheck(r *plugincheck.Result) string {
	facts := []summaryLine{{"Plugin", r.Name}, {"Hooks", strings.Join(r.Hooks, ", ")}, {"SHA-256", r.SHA256}}
	out := grid(facts, textColumn("", func(f summaryLine) string { return f.name }),
		textColumn("", func(f summaryLine) string { return f.value }))
	out += section("Parameters", r.Params,
		textColumn("name", func(p policy.Param) string { return p.Name }),
		textColumn("default", func(p policy.Param) string { return p.Default }),
		textColumn("meaning", func(p policy.Param) string { return p.Help }).omitIfEmpty(),
	)
	out += section("On sample clusters (a unit of fuel is about one instruction)", r.Trials,
		textColumn("scheduler", func(t plugincheck.Trial) string { return t.Scheduler }),
		textColumn("hook", func(t plugincheck.Trial) string { return t.Hook }),
		numberColumn("calls", func(t plugincheck.Trial) string { return unlessFailed(t, t.Calls) }),
		numberColumn("fuel per call", func(t plugincheck.Trial) string { return unlessFailed(t, t.FuelPerCall) }),
	)
	faults := 0
	for _, t := range r.Trials {
		under := " of " + t.Hook + " under " + t.Scheduler
		out += section("Left waiting by the choices"+under, t.Waiting, textColumn("", func(line string) string { return line }))
		out += pluginLog("Log"+under, t.Log, t.Lines)
		out += section("Fault"+under, t.Fault, textColumn("", func(f report.Finding) string { return f.Message }))
		faults += min(len(t.Fault), 1)
	}
	if faults > 0 {
		return out + "\nFailed: " + plural(faults, "fault") + ".\n"
	}
	return out + "\nPassed.\n"
}

func unlessFailed(t plugincheck.Trial, n int64) string {
	if t.Fault != nil {
		return none
	}
	return Count(n)
}
