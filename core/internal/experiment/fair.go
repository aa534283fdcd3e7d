package experiment

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/diagnose"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/scenario"
)

// startFair first takes the labels off the nodes, because the FairScheduler does not support them.
func (e *Experiment) startFair() (Simulation, *Failure) {
	e.dropLabels(e.Scenario.Nodes)
	for i := range e.Scenario.Events {
		event := &e.Scenario.Events[i]
		// Other trials share the parsed events.
		event.AddNodes = slices.Clone(event.AddNodes)
		e.dropLabels(event.AddNodes)
	}
	e.Scenario.Labels = nil
	return e.startYARN(newFair)
}

func newFair(e *Experiment, run *sim.Sim, p *props.Set, settings yarn.Settings) yarnScheduler {
	return diagnose.Scheduler{Scheduler: fair.New(run, p, settings, e.Scenario)}
}

func (e *Experiment) dropLabels(groups []scenario.NodeGroup) {
	for i := range groups {
		group := &groups[i]
		if group.Label != "" {
			e.Findings.Warnf(group.Source, "ignored-label",
				"the FairScheduler knows no labels, so any app may run on %q", group.Name)
			group.Label = ""
		}
	}
}
