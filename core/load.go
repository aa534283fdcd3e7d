package core

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/answer/expect"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/formats"
	"github.com/fairground-sim/fairground/core/internal/record/checkpoint"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// setup is all that is needed to start a simulation.
type setup struct {
	scenario *scenario.Scenario
	options  sim.Options
	host     Host
	findings *finding.List
	pluginOptions
	limits []expect.Limit
	// isRead says whether the scheduler that was started has looked a property up.
	isRead func(name string) bool
}

// failed returns the findings as an Error, or nil if they hold none.
func (s *setup) failed(kind ErrorKind) *Error {
	if !s.findings.Failed() {
		return nil
	}
	all := s.findings.All()
	// A limit is Fairground's own, and says nothing of what the real scheduler would do.
	if slices.ContainsFunc(all, func(f report.Finding) bool { return f.Code == "limit" }) {
		kind = Unreadable
	} else if !slices.ContainsFunc(all, func(f report.Finding) bool { return f.Severity == report.Error && f.Code != formats.RefusedXML }) {
		kind = Refused
	}
	return &Error{Kind: kind, Findings: all}
}

func load(input *Input, host Host) (*run, *Error) {
	s, started, err := prepare(input, host)
	if err != nil {
		return nil, err
	}
	addsNodes := func(e scenario.Event) bool { return len(e.AddNodes) > 0 }
	if len(s.scenario.Nodes) == 0 && !slices.ContainsFunc(s.scenario.Events, addsNodes) {
		s.findings.Errorf(scenario.Source{}, "no-nodes", "the files describe no nodes; list them in a scenario, or give their number and size")
		return nil, s.failed(Unreadable)
	}
	r := &run{setup: s, input: input, scenario: s.scenario, warnings: s.findings.All(), head: started, current: started}
	if input.Checkpoints {
		r.shelf = checkpoint.NewShelf(&r.head, host.Pause)
	}
	return r, nil
}

// prepare reads the input, and starts its scheduler.
func prepare(input *Input, host Host) (*setup, simulation, *Error) {
	s, err := read(input, host)
	if err != nil {
		return nil, nil, err
	}
	s.fillIn()
	started, err := s.start()
	return s, started, s.asIncomplete(err, input.Files)
}

// read parses the files, and applies the options.
func read(input *Input, host Host) (*setup, *Error) {
	s := &setup{host: host, findings: &finding.List{}}
	var missing []string
	s.scenario, missing = formats.Load(input.Files, formats.Options{Flat: input.Flat, Common: input.Common, Pause: host.Pause}, s.findings)
	s.applyOptions(input)
	s.choosePlugins(input)
	s.limits = expect.Read(s.scenario.Expect, report.Start(s.scenario.Start), s.findings)
	if err := s.failed(Unreadable); err != nil {
		err.Missing = missing
		return nil, err
	}
	return s, nil
}

// fillIn supplies what the files only imply.
func (s *setup) fillIn() {
	formats.StandInQueues(s.scenario, s.findings)
	if s.scenario.Scheduler == "" {
		s.scenario.Scheduler = s.impliedScheduler()
	}
}

func (s *setup) start() (simulation, *Error) {
	if s.scenario.Scheduler != scenario.Storm {
		s.refuseStormParts()
	}
	switch s.scenario.Scheduler {
	case scenario.Capacity:
		return s.startYARN(newCapacity)
	case scenario.Fair:
		return s.startFair()
	case scenario.Storm:
		return s.startStorm()
	}
	return nil, s.failed(Unreadable)
}

func (s *setup) applyOptions(input *Input) {
	s.options = sim.Options{UntilMs: cluster.Never, EveryHeartbeat: input.EveryHeartbeat, ListDecisions: input.Decisions}
	if input.Until != "" {
		until, err := formats.ParseDuration(input.Until)
		if s.options.UntilMs = int64(until); err != nil {
			s.findings.Errorf(scenario.Source{}, "bad-option", "the end time: %v", err)
		}
	}
	if input.TraceQueues != nil {
		s.scenario.TraceQueues = input.TraceQueues
	}
	if input.Nodes == 0 && input.NodeSize == "" {
		return
	}
	if input.Nodes <= 0 {
		s.findings.Errorf(scenario.Source{}, "bad-option", "the number of nodes must be given, and be at least 1")
	}
	group := scenario.NodeGroup{Name: "node", Count: &input.Nodes}
	if input.NodeSize != "" {
		var err error
		if group.Resources, err = formats.ParseNodeSize(input.NodeSize); err != nil {
			s.findings.Errorf(scenario.Source{}, "bad-option", "the node size: %v", err)
		}
	}
	s.scenario.Nodes = []scenario.NodeGroup{group}
}

// impliedScheduler picks the scheduler that the files are meant for.
func (s *setup) impliedScheduler() string {
	if len(s.scenario.Topologies) > 0 {
		return scenario.Storm
	}
	hasQueues := false
	for _, p := range slices.Backward(s.scenario.Config) {
		hasQueues = hasQueues || p.Name == "yarn.scheduler.capacity.root.queues"
		if class, _ := p.Value.(string); p.Name == "yarn.resourcemanager.scheduler.class" {
			switch class = strings.TrimSpace(class); {
			case strings.HasSuffix(class, ".CapacityScheduler"):
				return scenario.Capacity
			case strings.HasSuffix(class, ".FairScheduler"):
				return scenario.Fair
			}
			s.findings.Errorf(p.Source, "unsupported", "Fairground has no twin of %q; it has YARN's CapacityScheduler and FairScheduler", class)
			return ""
		}
	}
	if s.scenario.Allocations != nil && !hasQueues {
		return scenario.Fair
	}
	return scenario.Capacity
}
