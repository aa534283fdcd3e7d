package core

import (
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/scenario"
)

func (s *setup) startFair() (simulation, *Error) {
	s.dropLabels(s.scenario.Nodes)
	for _, event := range s.scenario.Events {
		s.dropLabels(event.AddNodes)
	}
	s.scenario.Labels = nil
	return s.startYARN(newFair)
}

func newFair(s *setup, run *sim.Sim, p *props.Set, settings yarn.Settings) yarnScheduler {
	return fair.New(run, p, settings, s.scenario)
}

func (s *setup) dropLabels(groups []scenario.NodeGroup) {
	for i := range groups {
		if group := &groups[i]; group.Label != "" {
			s.findings.Warnf(group.Source, "ignored-label", "the FairScheduler knows no labels, so any app may run on %q", group.Name)
			group.Label = ""
		}
	}
}
