package experiment

import (
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// warnOfMiB names the amounts of memory that have no unit, and that were almost surely meant as GiB.
// Smallest is the size of the smallest container or executor, in MiB.
func (e *Experiment) warnOfMiB(smallest int64) {
	// No JVM runs in so little memory, and YARN rounds it up without a warning.
	const tooSmallForATask = 64
	checkNodes := func(groups []scenario.NodeGroup) {
		for _, group := range groups {
			warnIfBelow(max(smallest, tooSmallForATask), group.Resources, group.Source, "no work fits on "+group.Name, e.Findings)
		}
	}
	checkNodes(e.Scenario.Nodes)
	for _, event := range e.Scenario.Events {
		checkNodes(event.AddNodes)
	}
	for _, app := range e.Scenario.Apps {
		if app.AM != nil {
			warnIfBelow(tooSmallForATask, app.AM.Resources, app.Source, "the AM of "+app.Name+" is very small", e.Findings)
		}
		if app.Executors != nil {
			warnIfBelow(tooSmallForATask, app.Executors.Resources, app.Executors.Source,
				"the executors of "+app.Name+" are very small", e.Findings)
		}
		for _, stage := range app.Tasks {
			warnIfBelow(tooSmallForATask, stage.Resources, stage.Source, "the tasks of "+app.Name+" are very small", e.Findings)
		}
	}
}

func warnIfBelow(least int64, size scenario.Resources, at scenario.Source, effect string, findings *finding.List) {
	memory := size["memory"]
	if memory.Unit == "" && memory.Value > 0 && memory.Value < least {
		findings.Warnf(at, "memory-unit", "%s, because memory without a unit is in MiB; if you mean %d GiB, write %[2]dGi", effect, memory.Value)
	}
}
