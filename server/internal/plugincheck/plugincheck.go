// Package plugincheck tries a plugin on sample clusters, in each role that it can fill.
package plugincheck

import (
	"context"
	"embed"
	"errors"
	"slices"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/plugins/abi"
)

//go:embed samples
var samples embed.FS

// until is long enough for every sample. It ends a run in which the plugin declines every container.
const until = "20m"

// Result is what `plugin check` reports.
type Result struct {
	*report.Manifest
	Trials []Trial `json:"trials"`
	Passed bool    `json:"passed"`
}

// Trial is one hook under one scheduler.
type Trial struct {
	Scheduler string `json:"scheduler"`
	Hook      string `json:"hook"`
	// Calls and FuelPerCall leave out the plugin's start, and a call at time zero.
	Calls       int64 `json:"calls"`
	FuelPerCall int64 `json:"fuelPerCall"`
	// Waiting lists the apps that the plugin still declined at the end.
	Waiting []string `json:"waiting"`
	// Lines counts all that it logged, and Log holds the first.
	Lines int64            `json:"lines"`
	Log   []report.LogLine `json:"log"`
	// Fault is empty unless the plugin ended the run.
	Fault []report.Finding `json:"fault,omitempty"`
}

// Run returns an error if the module cannot be started. A fault in a hook is in the Result.
func Run(ctx context.Context, on core.Carrier, module scenario.File) (*Result, error) {
	manifest, err := core.Inspect(ctx, on, module)
	if err != nil {
		return nil, err
	}
	result := &Result{Manifest: manifest, Passed: true}
	for _, scheduler := range []string{scenario.Capacity, scenario.Fair, scenario.Storm} {
		for _, hook := range hooksCalled(manifest.Hooks, scheduler) {
			trial := Trial{Scheduler: scheduler, Hook: hook, Waiting: []string{}, Log: []report.LogLine{}}
			err := trial.run(ctx, on, &module)
			if failure, ok := errors.AsType[*core.Error](err); ok && failure.Kind == core.PolicyFailed {
				trial.Fault, result.Passed = failure.Findings, false
			} else if err != nil {
				return nil, err
			}
			result.Trials = append(result.Trials, trial)
		}
	}
	return result, nil
}

func hooksCalled(hooks []string, scheduler string) []string {
	unused := abi.Pick
	if scheduler != scenario.Storm && slices.Contains(hooks, abi.Pick) {
		unused = abi.Place
	}
	return slices.DeleteFunc(slices.Clone(hooks), func(hook string) bool { return hook == unused })
}

func (t *Trial) run(ctx context.Context, on core.Carrier, module *scenario.File) error {
	input, err := sample(t.Scheduler)
	if err != nil {
		return err
	}
	if t.Hook == abi.Share {
		input.Share = module
	} else {
		input.Placement = module
	}
	if _, err := core.Send(ctx, on, core.Request{Load: &input}); err != nil {
		return err
	}
	started, err := core.Send(ctx, on, core.Request{Report: &struct{}{}})
	if err != nil {
		return err
	}
	ended, err := core.Finish(ctx, on, nil)
	if err != nil {
		return err
	}
	before, after := started.Report.Plugins[0], ended.Plugins[0]
	t.Calls, t.Lines, t.Log = after.Calls-before.Calls, after.Lines, append(t.Log, after.Log...)
	t.FuelPerCall = (after.Fuel - before.Fuel) / max(t.Calls, 1)
	note := func(name string, reason *report.Reason) {
		if reason != nil && reason.Code == report.PluginDeclined {
			t.Waiting = append(t.Waiting, name+": "+reason.Message)
		}
	}
	for _, app := range ended.Apps {
		note(app.Name, app.Reason)
	}
	for _, topology := range ended.Topologies {
		note(topology.Name, topology.Reason)
	}
	return nil
}

func sample(scheduler string) (core.Input, error) {
	input, names := core.Input{Until: until}, []string{"yarn.yaml", scheduler + ".yaml"}
	if scheduler == scenario.Storm {
		names = names[1:]
	}
	for _, name := range names {
		data, err := samples.ReadFile("samples/" + name)
		if err != nil {
			return input, err
		}
		input.Files = append(input.Files, scenario.File{Name: name, Data: data})
	}
	return input, nil
}
