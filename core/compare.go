package core

import (
	"context"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/answer/compare"
	"github.com/fairground-sim/fairground/core/report"
)

// CompareRequest compares the run that has ended with an earlier one. That one
// comes as a report, so it may have had another engine or other plugins.
type CompareRequest struct {
	Baseline *report.Report `json:"baseline"`
	// Alignment is that of the two inputs. Without it the answer cannot list the settings that differ.
	Alignment *report.Alignment `json:"alignment,omitempty"`
}

// Compare runs input as Run does, and gives its change from the baseline.
func Compare(
	ctx context.Context, on Carrier, request CompareRequest, input Input, onStep func(Progress),
) (*report.Comparison, error) {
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
	baseline := request.Baseline
	switch {
	case !r.originalDone:
		return nil, failure(BadRequest, "compare needs a run that has ended")
	case baseline == nil || baseline.Version != report.Version:
		return nil, failure(BadRequest, "compare needs a baseline, which is a report of version %d", report.Version)
	case slices.ContainsFunc(baseline.Apps, func(a report.App) bool { return a.State == report.Finished && a.FinishMs == nil }):
		return nil, failure(BadRequest, "the baseline has a finished app with no finishMs")
	}
	return compare.WithBaseline(request.Baseline, r.experiment, r.original, request.Alignment), nil
}
