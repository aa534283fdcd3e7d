package core

import (
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity"
	"github.com/fairground-sim/fairground/core/internal/yarn/hooks"
	"github.com/fairground-sim/fairground/core/internal/yarn/reservation"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
)

// yarnScheduler is either of YARN's.
type yarnScheduler interface {
	sim.Scheduler
	hooks.Scheduler
	reservation.Scheduler
	// UsableLeaves lists the queues to which a trace's jobs may be dealt.
	UsableLeaves() []string
}

// newYARNScheduler builds a scheduler. The result is unused if it adds an error to the findings.
type newYARNScheduler func(*setup, *sim.Sim, *props.Set, yarn.Settings) yarnScheduler

func newCapacity(s *setup, run *sim.Sim, p *props.Set, settings yarn.Settings) yarnScheduler {
	if allocations := s.scenario.Allocations; allocations != nil {
		s.findings.Warnf(allocations.Source, "unused-file", "this allocation file is not read, as the CapacityScheduler is in use; set yarn.resourcemanager.scheduler.class or the scenario's scheduler to change that")
	}
	return capacity.New(run, p, settings)
}

// startYARN takes turns between the configuration, which YARN may refuse, and
// the cluster and workload, which are Fairground's own and may be unreadable.
func (s *setup) startYARN(newScheduler newYARNScheduler) (simulation, *Error) {
	p := props.New(s.scenario.Config, s.findings)
	s.isRead = p.IsRead
	if err := s.failed(Unreadable); err != nil {
		return nil, err
	}
	settings := yarn.ReadSettings(p, workload.CustomResources(s.scenario))
	if err := s.failed(Refused); err != nil {
		return nil, err
	}
	builder := workload.NewBuilder(s.scenario, settings.Types, s.findings)
	if err := s.failed(Unreadable); err != nil {
		return nil, err
	}
	run := sim.New(builder.Plan, s.findings, s.options)
	scheduler := newScheduler(s, run, p, settings)
	if err := s.failed(Refused); err != nil {
		return nil, err
	}
	plans := reservation.New(run, scheduler, p, settings)
	if err := s.failed(Refused); err != nil {
		return nil, err
	}
	run.Attach(scheduler)
	plans.Start()
	builder.Finish(scheduler.UsableLeaves(), settings.MinAllocation, settings.MaxAllocation)
	if err := s.failed(Unreadable); err != nil {
		return nil, err
	}
	s.warnOfMiB(settings.MinAllocation[resource.Memory])
	if !settings.ProfilesEnabled {
		s.warnOfProfiles()
	}
	plugins, err := s.openPlugins()
	if err != nil {
		return nil, err
	}
	run.Start()
	run.UsePlugins(plugins, s.scenario.Scheduler)
	return yarnRun{run}, nil
}

func (s *setup) warnOfProfiles() {
	for _, app := range s.scenario.Apps {
		for _, stage := range app.Tasks {
			if stage.Profile != "" {
				s.findings.Warnf(stage.Source, "profiles-off", "a real client could not look up the profile %q, as yarn.resourcemanager.resource-profiles.enabled is not true", stage.Profile)
				return
			}
		}
	}
}
