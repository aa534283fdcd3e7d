package core

import (
	"cmp"
	"context"

	"github.com/fairground-sim/fairground/core/internal/experiment"
	"github.com/fairground-sim/fairground/core/internal/input/units"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/report/yarnview"
)

// RestRequest asks for YARN's REST views of a run that was loaded with
// checkpoints, and has ended. Send it again until Progress says Done.
type RestRequest struct {
	// At is a time such as "10m". Without it the views are of the run's end.
	At string `json:"at,omitempty"`
}

// Rest repeats a request until its answer is complete.
func Rest(ctx context.Context, on Carrier, request RestRequest) (*yarnview.Cluster, error) {
	for {
		response, err := Send(ctx, on, Request{Rest: &request})
		if err != nil {
			return nil, err
		}
		if response.Progress.Done {
			return response.Rest, nil
		}
	}
}

// restReplay is the replay that runs to the moment that a request names.
type restReplay struct {
	request RestRequest
	replay  experiment.Simulation
}

func (r *run) rest(request *RestRequest) (*yarnview.Cluster, *Progress, *Error) {
	_, isYARN := r.original.(experiment.YARNRun)
	if !isYARN {
		return nil, nil, failure(BadRequest, "only a run under one of YARN's schedulers has these views")
	}
	if r.restReplay.replay != r.current || r.restReplay.request != *request {
		at, err := units.ParseDuration(cmp.Or(request.At, "0s"))
		timeMs := int64(at)
		switch {
		case err != nil:
			return nil, nil, badOption("the moment to view: %v", err)
		case timeMs > r.experiment.UntilMs():
			return nil, nil, badOption("the moment to view, %v, is after the end of the run", at)
		case request.At == "":
			timeMs = cluster.Never
		}
		_, failed := r.seek(timeMs)
		if failed != nil {
			return nil, nil, failed
		}
		r.restReplay = restReplay{*request, r.current}
	}
	if !r.done {
		progress, failed := r.step(defaultWork)
		if failed != nil || !progress.Done {
			return nil, progress, failed
		}
	}
	return r.current.(experiment.YARNRun).Views(), r.progress(), nil
}
