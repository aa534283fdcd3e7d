package core

import (
	"github.com/fairground-sim/fairground/core/internal/configedit"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/formats"
	"github.com/fairground-sim/fairground/core/internal/workloadgen"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// DraftRequest works on the Input's files, and starts no run. Exactly one field beside the Input is set.
type DraftRequest struct {
	Input
	// Queue asks for the Settings of the queue with this path. One that no file sets has no File and no Value.
	Queue string `json:"queue,omitempty"`
	// Edits asks for the Files that change when settings get new values, with
	// all else in their text left as it is. An empty value unsets. What cannot be
	// written in place comes in a new file, to be given after the others.
	Edits []report.Edit `json:"edits,omitempty"`
	// Fix is as Edits, for one that an Explanation gave.
	Fix *report.Fix `json:"fix,omitempty"`
	// Load asks for a file with a workload that would keep the cluster so busy: 1
	// is just full. There is none if the files have a workload.
	Load float64 `json:"load,omitempty"`
}

const maxLoad = 10

func draft(request *DraftRequest, host Host) (response Response) {
	if request.Load != 0 {
		response.Files, response.Error = sketchWorkload(request, host)
		return response
	}
	// The scheduler is not started: a configuration that it refuses is the one most in need of an edit.
	s, options := &setup{host: host, findings: &finding.List{}}, formats.Options{Flat: request.Flat, Pause: host.Pause, Unmasked: true}
	s.scenario, _ = formats.Load(request.Files, options, s.findings)
	if s.scenario.Scheduler == "" {
		s.scenario.Scheduler = s.impliedScheduler()
	}
	if response.Error = s.failed(Unreadable); response.Error != nil {
		return response
	}
	files := configedit.Files{List: request.Files, Options: options, Scenario: s.scenario}
	var err error
	switch {
	case request.Queue != "":
		response.Settings = configedit.QueueSettings(s.scenario, request.Queue)
	case request.Fix != nil:
		response.Files = files.WithFix(request.Fix)
	case len(request.Edits) > 0:
		if response.Files, err = files.WithEdits(request.Edits); err != nil {
			response.Error = badOption("%v", err)
		}
	default:
		response.Error = failure(BadRequest, "the draft request is empty")
	}
	return response
}

func sketchWorkload(request *DraftRequest, host Host) ([]scenario.File, *Error) {
	if request.Load < 0 || request.Load > maxLoad {
		return nil, badOption("the load must be above 0, and at most %d", maxLoad)
	}
	r, err := load(&request.Input, host)
	if err != nil {
		return nil, err
	}
	if sc := r.scenario; len(sc.Apps)+len(sc.Traces)+len(sc.Topologies) > 0 {
		return nil, nil
	}
	var text string
	if cluster, isYARN := r.head.(yarnRun); isYARN {
		text = workloadgen.Apps(cluster.Scheduler().(yarnScheduler).UsableLeaves(), r.head.Report(), request.Load)
	} else {
		text = workloadgen.Topologies(r.scenario.Config, r.head.Report(), request.Load)
	}
	return []scenario.File{{Name: "generated-workload.yaml", Data: []byte(text)}}, nil
}
