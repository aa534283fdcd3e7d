package core

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/experiment"
	"github.com/fairground-sim/fairground/core/internal/formats"
	"github.com/fairground-sim/fairground/core/internal/record/checkpoint"
	"github.com/fairground-sim/fairground/core/scenario"
)

// prepare reads an input. It does not parse the files again if they are those of the last input with Changes.
func (e *Engine) prepare(input *Input) (*experiment.Experiment, *Error) {
	options := formats.Options{Flat: input.Flat, Common: input.Common, Pause: e.host.Pause}
	var changes *scenario.Scenario
	if input.Changes != nil {
		changes, options.Seed = input.Changes.scenario(), input.Changes.Seed
	}
	files := e.parsed
	if !files.Are(input.Files, options) {
		e.parsed = nil
		files = experiment.Parse(input.Files, options)
	}
	if input.Changes != nil {
		e.parsed = files
	}
	prepared, failure := files.Experiment(changes, experiment.Options{
		Until: input.Until, Nodes: input.Nodes, NodeSize: input.NodeSize, TraceQueues: input.TraceQueues,
		Placement: input.Placement, Share: input.Share,
		Replayable: input.Checkpoints, Decisions: input.Decisions, EveryHeartbeat: input.EveryHeartbeat,
	}, experiment.Host(e.host))
	return prepared, asError(failure)
}

func (e *Engine) load(input *Input) (*run, *Error) {
	prepared, err := e.prepare(input)
	if err != nil {
		return nil, err
	}
	started, failure := prepared.Start()
	if failure != nil {
		return nil, asError(failure)
	}
	addsNodes := func(event scenario.Event) bool { return len(event.AddNodes) > 0 }
	if sc := prepared.Scenario; len(sc.Nodes) == 0 && !slices.ContainsFunc(sc.Events, addsNodes) {
		prepared.Findings.Errorf(scenario.Source{}, "no-nodes", "the files describe no nodes; list them in a scenario, or give their number and size")
		return nil, asError(prepared.Failure(experiment.Unreadable))
	}
	r := &run{experiment: prepared, warnings: prepared.Findings.All(), head: started, current: started}
	if input.Checkpoints {
		r.shelf = checkpoint.NewShelf(&r.head, e.host.Pause)
	}
	return r, nil
}
