package core

import (
	"context"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/answer/compare"
	"github.com/fairground-sim/fairground/core/internal/answer/expect"
	"github.com/fairground-sim/fairground/core/internal/answer/metric"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/report"
)

// CompareRequest compares the run that has ended with an earlier one. That one
// comes as a report, so it may have had another engine or other plugins.
type CompareRequest struct {
	Baseline *report.Report `json:"baseline"`
	// Alignment is that of the two inputs. Without it the answer cannot list the settings that differ.
	Alignment *Alignment `json:"alignment,omitempty"`
}

// Compare runs input as Run does, and gives its change from the baseline.
func Compare(ctx context.Context, on Carrier, request CompareRequest, input Input, onStep func(Progress)) (*report.Comparison, error) {
	if _, err := Run(ctx, on, input, onStep); err != nil {
		return nil, err
	}
	response, err := Send(ctx, on, Request{Compare: &request})
	if err != nil {
		return nil, err
	}
	return response.Comparison, nil
}

func (r *run) compare(request *CompareRequest) (*report.Comparison, *Error) {
	switch baseline := request.Baseline; {
	case !r.headDone:
		return nil, failure(BadRequest, "compare needs a run that has ended")
	case baseline == nil || baseline.Version != report.Version:
		return nil, failure(BadRequest, "compare needs a baseline, which is a report of version %d", report.Version)
	case slices.ContainsFunc(baseline.Apps, func(a report.App) bool { return a.State == report.Finished && a.FinishMs == nil }):
		return nil, failure(BadRequest, "the baseline has a finished app with no finishMs")
	}
	result := r.headReport()
	a, b := metric.Index(request.Baseline), metric.Index(result)
	comparison := compare.Runs(a, b)
	comparison.Expectations, comparison.Passed = expect.Judge(r.setup.limits, a, metric.IndexWith(result, r.head.Remainder()), nil)
	// Limits that the two runs share have now been checked.
	comparison.A.Findings = slices.DeleteFunc(slices.Clone(comparison.A.Findings), func(f report.Finding) bool {
		return f.Code == expect.NoBaseline && slices.ContainsFunc(comparison.Expectations, func(e report.Expectation) bool {
			return e.Bound == "maxIncrease" || e.Bound == "maxDecrease"
		})
	})
	if aligned := request.Alignment; aligned != nil {
		comparison.Changes = aligned.Changes
		comparison.B.Findings = slices.Concat(comparison.B.Findings, aligned.Findings)
	}
	return comparison, nil
}

// headReport is the report at the run's end, wherever a seek has left it, without the expectations.
func (r *run) headReport() *report.Report {
	atEnd, unjudged := *r, *r.setup
	unjudged.limits = nil
	atEnd.current, atEnd.setup = r.head, &unjudged
	return atEnd.report()
}

// judge completes a report with the outcome of the scenario's expectations.
func (r *run) judge(result *report.Report) {
	if len(r.setup.limits) > 0 {
		var warnings finding.List
		whole := metric.IndexWith(result, r.current.Remainder())
		result.Expectations, result.Passed = expect.Judge(r.setup.limits, nil, whole, &warnings)
		result.Findings = append(result.Findings, warnings.All()...)
	}
}
