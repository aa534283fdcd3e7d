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

// Rest steps a request to its answer.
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

// restTrip is a replay on its way to the moment that a request names.
type restTrip struct {
	request RestRequest
	replay  experiment.Simulation
}

func (r *run) rest(request *RestRequest) (*yarnview.Cluster, *Progress, *Error) {
	if _, isYARN := r.head.(experiment.YARNRun); !isYARN {
		return nil, nil, failure(BadRequest, "only a run under one of YARN's schedulers has these views")
	}
	if r.restTrip.replay != r.current || r.restTrip.request != *request {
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
		if _, failed := r.seek(timeMs); failed != nil {
			return nil, nil, failed
		}
		r.restTrip = restTrip{*request, r.current}
	}
	if !r.done {
		if progress, failed := r.step(defaultWork); failed != nil || !progress.Done {
			return nil, progress, failed
		}
	}
	return r.current.(experiment.YARNRun).Views(), r.progress(), nil
}
