package core

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/formats"
	"github.com/fairground-sim/fairground/core/internal/storm"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

const rootQueuesKey = "yarn.scheduler.capacity.root.queues"

// CheckRequest asks whether the real scheduler would start with the Input's
// files and, if From is set, whether it would take them in a refresh.
type CheckRequest struct {
	Input
	// From is the configuration that the scheduler is running with. If it has only
	// the queues, the ResourceManager's other settings are taken to be the Input's.
	From []scenario.File `json:"from,omitempty"`
}

// Check returns the warnings and the queues' allowances. If there is an error
// among the findings, they all come back in an *Error instead.
func Check(ctx context.Context, on Carrier, request CheckRequest) (*report.Verdict, error) {
	response, err := Send(ctx, on, Request{Check: &request})
	if err != nil {
		return nil, err
	}
	return &report.Verdict{Findings: append([]report.Finding{}, response.Findings...), Queues: response.Queues}, nil
}

func check(request *CheckRequest, host Host) ([]report.Finding, []report.Allowance, *Error) {
	findings, queues, err := review(request, host)
	if sortByPlace(findings); err != nil {
		sortByPlace(err.Findings)
	}
	return findings, queues, err
}

// sortByPlace puts errors first, and each file's findings in the order of its lines.
func sortByPlace(findings []report.Finding) {
	order := map[string]int{"": len(findings)}
	for i, f := range findings {
		if _, seen := order[f.File]; !seen {
			order[f.File] = i
		}
	}
	slices.SortStableFunc(findings, func(a, b report.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(order[a.File], order[b.File]), cmp.Compare(a.Line, b.Line))
	})
}

func review(request *CheckRequest, host Host) (_ []report.Finding, queues []report.Allowance, _ *Error) {
	s, started, err := prepare(&request.Input, host)
	if err != nil {
		if err.Kind == Refused && s != nil {
			var duplicates finding.List
			warnOfDuplicates(s.scenario.Config, &duplicates)
			err.Findings = slices.Concat(err.Findings, s.errorsBehind(err.Findings), duplicates.All())
		}
		return nil, nil, err
	}
	warnOfDuplicates(s.scenario.Config, s.findings)
	switch started := started.(type) {
	case yarnRun:
		queues = started.Advise()
	case *storm.Run:
		started.Advise()
	}
	if len(request.From) > 0 {
		if err := s.checkRefresh(request); err != nil {
			return nil, nil, err
		}
	}
	findings := s.findings.All()
	if len(s.scenario.Nodes) == 0 && len(s.scenario.Labels) == 0 {
		// With no cluster given, no label can be said to be absent from it.
		findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Code == "absent-label" })
	}
	return findings, queues, nil
}

// errorsBehind finds the queues' errors where one of the ResourceManager's own
// settings stopped the start before them. It starts again without those to blame.
func (s *setup) errorsBehind(known []report.Finding) []report.Finding {
	rest := *s.scenario
	rest.Config = slices.DeleteFunc(slices.Clone(rest.Config), func(p scenario.Property) bool {
		return strings.HasPrefix(p.Name, "yarn.") && !isOfQueues(p) && slices.ContainsFunc(known, func(f report.Finding) bool {
			return f.Severity == report.Error && f.File == p.Source.File && f.Line == p.Source.Line
		})
	})
	if len(rest.Config) == len(s.scenario.Config) {
		return nil
	}
	again := *s
	again.scenario, again.findings = &rest, &finding.List{}
	if _, err := again.start(); err != nil && err.Kind == Refused {
		return slices.DeleteFunc(err.Findings, func(f report.Finding) bool { return f.File == "" || slices.Contains(known, f) })
	}
	return nil
}

func isOfQueues(p scenario.Property) bool {
	return strings.HasPrefix(p.Name, "yarn.scheduler.capacity.")
}

// warnOfDuplicates covers one file at a time. To override another file is the point of a later one.
func warnOfDuplicates(config scenario.Config, findings *finding.List) {
	last := map[[2]string]scenario.Property{}
	for _, p := range config {
		last[[2]string{p.Source.File, p.Name}] = p
	}
	for _, p := range config {
		later := last[[2]string{p.Source.File, p.Name}]
		was, _ := p.Value.(string)
		holds, _ := later.Value.(string)
		switch was, holds = strings.TrimSpace(was), strings.TrimSpace(holds); {
		case !strings.HasPrefix(p.Name, "yarn.") || was == holds && later.Source == p.Source:
		case was == holds:
			findings.Warnf(p.Source, "duplicate-property", "%s is set again on line %d, so a change here would have no effect", p.Name, later.Source.Line)
		default:
			findings.Warnf(p.Source, "duplicate-property", "%s is %.80q here, but the %.80q on line %d is what holds", p.Name, was, holds, later.Source.Line)
		}
	}
}

// checkRefresh starts an idle scheduler with the old files, and has it reload with the new ones.
func (s *setup) checkRefresh(request *CheckRequest) *Error {
	old, err := s.before(request)
	if err != nil {
		return err
	}
	if was, is := old.scenario.Scheduler, s.scenario.Scheduler; was != is {
		s.findings.Errorf(scenario.Source{}, "needs-restart", "a refresh cannot change the scheduler from %s to %s; that takes a restart", was, is)
	} else if is == scenario.Storm {
		s.findings.Errorf(scenario.Source{}, "needs-restart", "Storm has no refresh: Nimbus reads its configuration when it starts")
	}
	if err := s.failed(Refused); err != nil {
		return err
	}
	running, err := old.start()
	if err != nil {
		err.Kind, err.Findings = Unreadable, append(err.Findings, badOption("the scheduler would not have started with the configuration to refresh from").Findings...)
		return err
	}
	// Only what the refresh itself finds is of interest.
	*old.findings = finding.List{}
	refusal := running.(yarnRun).Scheduler().Refresh(replacement(old.scenario.Config, s.scenario))
	faults := old.findings.All()
	if detailed, ok := errors.AsType[*capacity.RefreshError](refusal); ok {
		faults = append(faults, detailed.Faults...)
	} else if refusal != nil {
		s.findings.Errorf(scenario.Source{}, "refresh-refused", "%v", refusal)
	}
	for _, f := range faults {
		add := s.findings.Warnf
		if f.Severity == report.Error {
			add = s.findings.Errorf
		}
		add(scenario.Source{File: cmp.Or(f.File, request.Files[0].Name), Line: f.Line}, f.Code, "%s", f.Message)
	}
	return s.failed(Refused)
}

// before reads the old configuration, and puts it on the new files' nodes if it has none.
func (s *setup) before(request *CheckRequest) (*setup, *Error) {
	old := &setup{host: s.host, options: s.options, findings: &finding.List{}}
	read, missing := formats.Load(request.From, formats.Options{Flat: request.Flat, Pause: s.host.Pause}, old.findings)
	if err := old.failed(Unreadable); err != nil {
		err.Missing = missing
		return nil, err
	}
	old.scenario = &scenario.Scenario{Scheduler: read.Scheduler, Config: read.Config, Allocations: read.Allocations, Nodes: read.Nodes, Labels: read.Labels}
	if len(read.Nodes) == 0 || request.Nodes > 0 {
		old.scenario.Nodes, old.scenario.Labels = s.scenario.Nodes, s.scenario.Labels
	}
	if !slices.ContainsFunc(read.Config, func(p scenario.Property) bool { return !isOfQueues(p) }) {
		old.scenario.Config = append(slices.DeleteFunc(slices.Clone(s.scenario.Config), isOfQueues), read.Config...)
	}
	if old.scenario.Scheduler == "" {
		old.scenario.Scheduler = old.impliedScheduler()
	}
	return old, old.failed(Unreadable)
}

// replacement is the refresh that leaves exactly the configuration of to.
func replacement(from scenario.Config, to *scenario.Scenario) *scenario.Refresh {
	change, kept := &scenario.Refresh{Allocations: to.Allocations}, map[string]bool{}
	for _, p := range to.Config {
		kept[p.Name] = true
	}
	for _, p := range from {
		if !kept[p.Name] {
			change.Config = append(change.Config, scenario.Property{Name: p.Name, Source: p.Source})
		}
	}
	change.Config = append(change.Config, to.Config...)
	return change
}

// asIncomplete rewords the refusal of files that name no queue at all, which
// are a part of a configuration and not a wrong one.
func (s *setup) asIncomplete(err *Error, files []scenario.File) *Error {
	if err == nil || !slices.ContainsFunc(err.Findings, func(f report.Finding) bool { return f.Code == "no-queues" && f.File == "" }) {
		return err
	}
	// The missing file would have chosen the calculator too.
	err.Findings = slices.DeleteFunc(err.Findings, func(f report.Finding) bool {
		return f.Code == "no-queues" || f.Code == "resource-calculator" || f.Code == "incomplete"
	})
	file := files[0].Name
	if len(s.scenario.Config) > 0 {
		file = s.scenario.Config[0].Source.File
	}
	err.Findings = append(err.Findings, report.Finding{
		Severity: report.Error, Code: "incomplete", File: file,
		Message: "the configuration is incomplete: root has no queues, as no file sets " + rootQueuesKey + "; give the capacity-scheduler.xml or the allocation file that this goes with, before it",
	})
	return err
}
