package core

import (
	"context"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// CheckRequest asks whether the real scheduler would start with the Input's
// files or, if From is set, whether it would take them in a refresh.
type CheckRequest struct {
	Input
	// From is the configuration that the scheduler is running with.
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
	s, _, err := prepare(&request.Input, host)
	if err != nil {
		return nil, nil, err
	}
	if len(request.From) > 0 {
		if err := s.checkRefresh(request); err != nil {
			return nil, nil, err
		}
	}
	return s.findings.All(), nil, nil
}

// checkRefresh starts the scheduler with the old files, and has it reload with the new ones.
func (s *setup) checkRefresh(request *CheckRequest) *Error {
	input := request.Input
	input.Files = request.From
	old, _, err := prepare(&input, s.host)
	if err != nil {
		return err
	}
	change := &scenario.Refresh{Allocations: s.scenario.Allocations}
	for _, p := range old.scenario.Config {
		change.Config = append(change.Config, scenario.Property{Name: p.Name})
	}
	change.Config = append(change.Config, s.scenario.Config...)
	old.scenario.Apps, old.scenario.Traces, old.scenario.Events = nil, nil, []scenario.Event{{Refresh: change}}
	old.findings = &finding.List{}
	running, err := old.start()
	if err != nil {
		return err
	}
	if _, err := running.Step(defaultWork); err != nil {
		return policyFailure(err)
	}
	for _, f := range old.findings.All() {
		if f.Code == "refresh-refused" || f.Code == "refresh-half-applied" {
			s.findings.Errorf(scenario.Source{}, f.Code, "%s", f.Message)
		}
	}
	return s.failed(Refused)
}
