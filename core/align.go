package core

import (
	"bytes"
	"context"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/answer/compare"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// AlignRequest prepares runs that are to be compared: the two sides of a comparison, or the rows of a sweep.
// It starts no run. Files that cannot be read or started are passed over, as their own run will say why.
type AlignRequest struct {
	// Input has what all the runs share.
	Input
	// Sides has each run's own files. Their options replace the Input's where they are set.
	Sides []Input `json:"sides,omitempty"`
	// Settings are tried on each side, in every combination. It is an error if nothing reads one.
	Settings []SettingValues `json:"settings,omitempty"`
	// Plugins are further modules whose parameters Settings may name.
	Plugins []scenario.File `json:"plugins,omitempty"`
}

// SettingValues is a property or a plugin's parameter, with the values to try.
type SettingValues struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Alignment is what runs need in order to differ only in what was changed.
type Alignment struct {
	// Changes lists what differs between the sides, if there are two.
	Changes []report.SettingChange `json:"changes"`
	// TraceQueues is for each run's Input. It is set if the sides would put a trace's jobs in different queues.
	TraceQueues []string `json:"traceQueues,omitempty"`
	// Params has, by their names in the request, the Settings that are plugins' parameters.
	Params   map[string]PluginParam `json:"params,omitempty"`
	Findings []report.Finding       `json:"findings,omitempty"`
}

// PluginParam is a parameter of the plugins in some roles: placement, share or both.
type PluginParam struct {
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
}

// Align answers an AlignRequest.
func Align(ctx context.Context, on Carrier, request AlignRequest) (*Alignment, error) {
	response, err := Send(ctx, on, Request{Align: &request})
	if err != nil {
		return nil, err
	}
	return response.Alignment, nil
}

// AlignPair aligns the two sides of a comparison, and completes their inputs.
func AlignPair(ctx context.Context, on Carrier, a, b *Input) (*Alignment, error) {
	common := CommonFiles(a.Files, b.Files)
	ownA, ownB := *a, *b
	ownA.Files, ownB.Files = a.Files[common:], b.Files[common:]
	alignment, err := Align(ctx, on, AlignRequest{Input: Input{Files: a.Files[:common]}, Sides: []Input{ownA, ownB}})
	if err != nil {
		return nil, err
	}
	for _, side := range []*Input{a, b} {
		side.Common = common
		if alignment.TraceQueues != nil {
			side.TraceQueues = alignment.TraceQueues
		}
	}
	return alignment, nil
}

// CommonFiles counts the files with which two sides both start. Each side keeps at least one of its own.
func CommonFiles(a, b []scenario.File) (n int) {
	for n < min(len(a), len(b))-1 && a[n].Name == b[n].Name && bytes.Equal(a[n].Data, b[n].Data) {
		n++
	}
	return n
}

// maxAlignedRuns is a sweep's own limit.
const maxAlignedRuns = 10_000

func align(request *AlignRequest, host Host) (*Alignment, *Error) {
	runs := max(len(request.Sides), 1)
	for _, setting := range request.Settings {
		runs = min(runs*len(setting.Values), maxAlignedRuns+1)
	}
	if runs == 0 || runs > maxAlignedRuns {
		return nil, failure(BadRequest, "align takes from 1 to %d combinations", maxAlignedRuns)
	}
	sides, alignment := request.read(host), &Alignment{}
	if len(request.Sides) == 2 && len(sides) == 2 {
		alignment.Changes = compare.Settings(sides[0].asRun(), sides[1].asRun())
	}
	names, err := newSweptNames(request, sides, host)
	if err != nil {
		return nil, err
	}
	alignment.Params = names.params

	var leaves sharedLeaves
	dealsJobs := runs > 1 && slices.ContainsFunc(sides, func(s *setup) bool { return dealsJobs(s.scenario) })
	for _, side := range sides {
		for config := range combinations(names.properties) {
			if !dealsJobs && names.areAllRead() {
				break
			}
			trial, started := side.startIdle(config)
			if started == nil {
				continue
			}
			names.note(trial, side.scenario)
			if cluster, isYARN := started.(yarnRun); isYARN && dealsJobs && !trial.hasStandIns() {
				leaves.add(cluster)
			}
		}
	}
	var findings finding.List
	names.refuseUnread(&findings)
	alignment.TraceQueues = leaves.choose(&findings)
	if findings.Failed() {
		return nil, &Error{Kind: Unreadable, Findings: findings.All()}
	}
	alignment.Findings = findings.All()
	return alignment, nil
}

// read parses each side's files, and leaves out the sides that cannot be read.
func (r *AlignRequest) read(host Host) (sides []*setup) {
	own := r.Sides
	if len(own) == 0 {
		own = []Input{{}}
	}
	for _, input := range own {
		input.Files, input.Common = slices.Concat(r.Files, input.Files), len(r.Files)
		input.Flat = input.Flat || r.Flat
		if input.Nodes == 0 && input.NodeSize == "" {
			input.Nodes, input.NodeSize = r.Nodes, r.NodeSize
		}
		if side, err := read(&input, host); err == nil {
			sides = append(sides, side)
		}
	}
	return sides
}

// asRun is the scenario with the scheduler and the plugins that a run would choose.
func (s *setup) asRun() *scenario.Scenario {
	quiet, sc := *s, *s.scenario
	quiet.findings = &finding.List{}
	if sc.Scheduler == "" {
		sc.Scheduler = quiet.impliedScheduler()
	}
	sc.Plugins = s.chosenPlugins(sc.Plugins)
	return &sc
}

// startIdle starts the scheduler with more properties, and with no apps or plugins. It gives nil if that is refused.
func (s *setup) startIdle(config scenario.Config) (*setup, simulation) {
	sc := *s.scenario
	sc.Config = slices.Concat(sc.Config, config)
	trial := &setup{scenario: &sc, options: s.options, host: s.host, findings: &finding.List{}}
	trial.fillIn()
	sc.Apps, sc.Traces, sc.Reservations, sc.Plugins = nil, nil, nil, scenario.Plugins{}
	sc.Events = slices.DeleteFunc(slices.Clone(sc.Events), func(e scenario.Event) bool { return e.AddNodes == nil })
	started, _ := trial.start()
	return trial, started
}

func (s *setup) hasStandIns() bool {
	return slices.ContainsFunc(s.findings.All(), func(f report.Finding) bool { return f.Code == "stand-in-queues" })
}

// dealsJobs reports whether Fairground has to choose the queues of a trace's jobs.
func dealsJobs(sc *scenario.Scenario) bool {
	return sc.TraceQueues == nil && slices.ContainsFunc(sc.Traces, func(t scenario.Trace) bool {
		return t.Queues == nil && slices.ContainsFunc(t.Jobs, func(job scenario.App) bool { return job.Queue == "" })
	})
}

// sharedLeaves finds the queues that can take a trace's jobs in several configurations.
type sharedLeaves struct {
	configurations int
	// present and usable count the configurations that have a leaf, and those in which it takes apps.
	present, usable map[string]int
}

func (l *sharedLeaves) add(cluster yarnRun) {
	if l.configurations++; l.present == nil {
		l.present, l.usable = map[string]int{}, map[string]int{}
	}
	present := map[string]bool{}
	for _, q := range cluster.Report().Queues {
		present[q.Path] = q.Leaf
	}
	for _, path := range cluster.Scheduler().(yarnScheduler).UsableLeaves() {
		l.usable[path]++
		present[path] = true
	}
	for path, isLeaf := range present {
		if isLeaf {
			l.present[path]++
		}
	}
}

// choose returns nil if every configuration would choose the same queues itself. A leaf that
// only one of them stops or starves keeps its jobs, so that the comparison shows the harm.
func (l *sharedLeaves) choose(findings *finding.List) []string {
	var shared, leftOut []string
	agree := true
	for path, usableIn := range l.usable {
		agree = agree && usableIn == l.configurations
		if l.present[path] == l.configurations {
			shared = append(shared, path)
		} else {
			leftOut = append(leftOut, path)
		}
	}
	slices.Sort(shared)
	slices.Sort(leftOut)
	const advice = "list the queues under traceQueues in a scenario"
	switch {
	case agree:
		return nil
	case shared == nil:
		findings.Errorf(scenario.Source{}, "no-shared-queues", "a trace's jobs name no queue, and the configurations have no leaf queue in common; "+advice+" for each side")
	case leftOut != nil:
		findings.Warnf(scenario.Source{}, "shared-queues", "a trace's jobs name no queue, so they go to the leaf queues that all the configurations have, and none to %s; to choose, "+advice, textfmt.List(leftOut))
	}
	return shared
}
