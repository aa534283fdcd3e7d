package core

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/experiment"
	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/report"
)

// ViewRequest asks for what a picture of a run needs beside its report. Exactly one field is set.
type ViewRequest struct {
	// Timeline covers the whole run.
	Timeline *struct{} `json:"timeline,omitempty"`
	// Occupancy is that of the moment which a Report would describe.
	Occupancy *OccupancyRequest `json:"occupancy,omitempty"`
	// CloseUp replays a stretch of a run that was loaded with checkpoints, and has
	// ended. Send it again until Progress says Done. Series within the stretch then
	// have as many buckets as those of a whole run.
	CloseUp *CloseUpRequest `json:"closeUp,omitempty"`
}

// OccupancyRequest may name a node, whose containers are then listed.
type OccupancyRequest struct {
	Node string `json:"node,omitempty"`
}

// CloseUpRequest names a stretch of a run.
type CloseUpRequest struct {
	FromMs int64 `json:"fromMs"`
	ToMs   int64 `json:"toMs"`
}

// closeUp is a replay that records a stretch.
type closeUp struct {
	CloseUpRequest
	replay experiment.YARNRun
	done   bool
}

func (r *run) view(request *ViewRequest) (response Response) {
	switch {
	case request.Timeline != nil:
		response.Timeline = &report.Timeline{BusiestMs: busiest(r.original.Report()), Waits: [][]report.Wait{}}
		cluster, isYARN := r.original.(experiment.YARNRun)
		if isYARN {
			response.Timeline.Waits = append(response.Timeline.Waits, cluster.Waits()...)
			response.Timeline.Departed = cluster.Departed()
		}
	case request.Occupancy != nil:
		response.Occupancy = r.current.Occupancy(request.Occupancy.Node)
	case request.CloseUp != nil:
		response.Progress, response.Error = r.stepCloseUp(*request.CloseUp)
	default:
		response.Error = failure(BadRequest, "the view request is empty")
	}
	return response
}

func (r *run) stepCloseUp(request CloseUpRequest) (*Progress, *Error) {
	if r.checkpoints == nil || !r.originalDone {
		return nil, failure(BadRequest, "a close-up needs a run that was loaded with checkpoints, and has ended")
	}
	request.ToMs = min(request.ToMs, r.original.TimeMs())
	if request.FromMs < 0 || request.FromMs >= request.ToMs {
		return nil, failure(BadRequest, "a close-up needs a stretch of the run")
	}
	// A Storm run records every change, so its series need no replay.
	_, isYARN := r.original.(experiment.YARNRun)
	if !isYARN {
		return &Progress{Done: true, Fraction: 1, TimeMs: request.ToMs}, nil
	}
	if r.closeUp == nil || r.closeUp.CloseUpRequest != request {
		replay := (*r.checkpoints.Restore(request.FromMs)).(experiment.YARNRun)
		replay.StopAt(request.ToMs)
		replay.RecordFrom(request.FromMs)
		r.closeUp = &closeUp{CloseUpRequest: request, replay: replay}
	}
	c := r.closeUp
	var err error
	c.done, err = c.replay.Step(defaultWork)
	if err != nil {
		r.closeUp = nil
		return nil, policyFailure(err)
	}
	timeMs := c.replay.TimeMs()
	return &Progress{Done: c.done, Fraction: float64(max(0, timeMs-c.FromMs)) / float64(c.ToMs-c.FromMs), TimeMs: timeMs}, nil
}

func (r *run) series(request *SeriesRequest) (*report.Series, *Error) {
	query := record.Query{
		Paths: request.Queues, Label: request.Label, Resource: cmp.Or(request.Resource, "memory"),
		Buckets: request.Buckets, FromMs: request.FromMs, ToMs: request.ToMs,
	}
	fromMs, toMs := query.Window(r.original.TimeMs())
	if r.closeUp != nil && r.closeUp.done && r.closeUp.FromMs <= fromMs && toMs <= r.closeUp.ToMs {
		// The replay does not know a queue that is created later. The whole run then answers.
		series, err := r.closeUp.replay.Series(query)
		if err == nil {
			return series, nil
		}
	}
	series, err := r.original.Series(query)
	if err != nil {
		return nil, failure(BadRequest, "%v", err)
	}
	return series, nil
}

// busiest returns the middle of the longest stretch with the most jobs in the cluster. It returns the run's end if
// the cluster is at its busiest then.
func busiest(result *report.Report) (timeMs int64) {
	changes := map[int64]int{}
	note := func(state report.AppState, submitMs int64, finishMs *int64) {
		if state != report.Rejected {
			changes[submitMs]++
			if finishMs != nil {
				changes[*finishMs]--
			}
		}
	}
	for _, app := range result.Apps {
		note(app.State, app.SubmitMs, app.FinishMs)
	}
	for _, topology := range result.Topologies {
		note(topology.State, topology.SubmitMs, topology.FinishMs)
	}
	var live, most int
	var sinceMs, longestMs int64
	for _, atMs := range slices.Sorted(maps.Keys(changes)) {
		spanMs := atMs - sinceMs
		if live > most || live == most && spanMs > longestMs {
			most, longestMs, timeMs = live, spanMs, sinceMs+spanMs/2
		}
		live, sinceMs = live+changes[atMs], atMs
	}
	if live >= most {
		return result.TimeMs
	}
	return timeMs
}
