package core

import (
	"context"

	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/report"
)

// ExplainRequest asks about one app of a run that was loaded with checkpoints,
// and has ended. It is one step of the answer: send the same request again
// until Progress says Done. Seeks and reports may come in between.
type ExplainRequest struct {
	// App names an app or a topology.
	App string `json:"app"`
	// At is a time such as "10m". Without it the answer is about the moment at
	// which the app is held up most.
	At string `json:"at,omitempty"`
	// NoFixes leaves out the search for fixes, which takes many runs.
	NoFixes bool `json:"noFixes,omitempty"`
}

// Explain runs input as Run does, and then steps the request to its answer.
func Explain(ctx context.Context, on Carrier, input Input, request ExplainRequest, onStep func(Progress)) (*report.Explanation, error) {
	input.Checkpoints = true
	if _, err := Run(ctx, on, input, onStep); err != nil {
		return nil, err
	}
	for {
		response, err := Send(ctx, on, Request{Explain: &request})
		if err != nil {
			return nil, err
		}
		if onStep != nil {
			onStep(*response.Progress)
		}
		if response.Progress.Done {
			return response.Explanation, nil
		}
	}
}

// inquiry is an explanation in the making.
type inquiry struct{}

func (r *run) explain(request *ExplainRequest) (*report.Explanation, *Progress, *Error) {
	r.inquiry = &inquiry{}
	result := r.head.Report()
	for _, job := range metric.Jobs(result) {
		if job.Name == request.App {
			return &report.Explanation{
				App: job.Name, User: job.User, Queue: job.Queue, TimeMs: result.TimeMs, State: job.State,
				Reason: job.Reason, WaitMs: job.WaitMs, Outcome: job.Outcome,
			}, &Progress{Done: true, Fraction: 1}, nil
		}
	}
	return nil, nil, failure(Unreadable, "no app or topology named %.80q was submitted", request.App)
}
