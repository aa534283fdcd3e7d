package core

import (
	"github.com/fairground-sim/fairground/core/internal/storm"
	"github.com/fairground-sim/fairground/core/scenario"
)

// stormExecutorMiB is the heap that an executor asks for by default.
const stormExecutorMiB = 128

func (s *setup) startStorm() (simulation, *Error) {
	sc := s.scenario
	if len(sc.Apps) > 0 {
		s.findings.Errorf(sc.Apps[0].Source, "wrong-scheduler", "apps run on YARN, and the scheduler is Storm's; describe the work as topologies")
	}
	if len(sc.Traces) > 0 {
		s.findings.Errorf(sc.Traces[0].Source, "wrong-scheduler", "a trace's jobs run on YARN, and the scheduler is Storm's")
	}
	if len(sc.Overrides) > 0 {
		s.findings.Errorf(sc.Overrides[0].Source, "wrong-scheduler", "overrides change YARN's apps, and the scheduler is Storm's")
	}
	s.refuseReservations()
	for _, group := range sc.Nodes {
		if group.Autoscale != nil {
			s.findings.Errorf(group.Source, "wrong-scheduler", "autoscaling follows YARN's pending containers, and the scheduler is Storm's; use addNodes events")
		}
	}
	if sc.Allocations != nil {
		s.findings.Warnf(sc.Allocations.Source, "unused-file", "this allocation file is not read, as Storm's scheduler is in use")
	}
	if err := s.failed(Unreadable); err != nil {
		return nil, err
	}
	pause := s.host.Pause
	if pause == nil {
		pause = func() {}
	}
	plan, refused := storm.NewPlan(sc, s.findings, pause)
	if refused {
		return nil, s.failed(Refused)
	}
	if err := s.failed(Unreadable); err != nil {
		return nil, err
	}
	s.isRead = plan.IsRead
	s.warnOfMiB(stormExecutorMiB)
	plugins, err := s.openPlugins()
	if err != nil {
		return nil, err
	}
	run := storm.NewRun(plan, s.findings, storm.Options{
		UntilMs: s.options.UntilMs, EveryRound: s.options.EveryHeartbeat, ListDecisions: s.options.ListDecisions, Pause: pause,
	})
	run.Plug(plugins)
	return run, nil
}

// refuseStormParts reports what only Storm's scheduler could act on.
func (s *setup) refuseStormParts() {
	refuse := func(at scenario.Source, what string) {
		s.findings.Errorf(at, "wrong-scheduler", "%s to Storm, and the scheduler is %s", what, s.scenario.Scheduler)
	}
	refuseSlots := func(groups []scenario.NodeGroup) {
		for _, group := range groups {
			if group.Host != "" || group.Slots != nil || group.Ports != nil {
				refuse(group.Source, "a node's host, slots and ports belong")
			}
		}
	}
	if len(s.scenario.Topologies) > 0 {
		refuse(s.scenario.Topologies[0].Source, "topologies belong")
	}
	refuseSlots(s.scenario.Nodes)
	for _, event := range s.scenario.Events {
		if refuseSlots(event.AddNodes); event.KillTopology != "" {
			refuse(event.Source, "killTopology belongs")
		}
	}
}
