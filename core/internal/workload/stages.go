package workload

import (
	"cmp"
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/scenario"
)

// DefaultAM is the size of an AM that names none.
func DefaultAM() resource.Vector { return resource.Vector{1024, 1} }

// master describes the app's AM as a stage of one task that never ends.
func (b *Builder) master(app *scenario.App) *Stage {
	am := &Stage{Name: "AM", After: -1, Count: 1, DurationMs: int64(scenario.Forever), Size: DefaultAM()}
	if app.AM == nil {
		return am
	}
	if app.AM.Unmanaged {
		return nil
	}
	var err error
	if am.Size, err = b.Plan.Types.Overlay(am.Size, app.AM.Resources); err != nil {
		b.findings.Errorf(app.Source, "bad-resource", "the AM of %q: %v", app.Name, err)
	}
	am.Label = app.AM.Label
	return am
}

func (b *Builder) stages(app *scenario.App) []Stage {
	if len(app.Tasks) > MaxStages {
		b.findings.Errorf(app.Source, "limit", "app %q has %d stages; the limit is %d", app.Name, len(app.Tasks), MaxStages)
		return nil
	}
	named := map[string]int{}
	for i := range app.Tasks {
		task := &app.Tasks[i]
		if _, taken := named[task.Name]; taken && task.Name != "" {
			b.findings.Errorf(task.Source, "duplicate-name", "app %q has two stages named %q", app.Name, task.Name)
		}
		named[task.Name] = i
	}
	stages, after := make([]Stage, len(app.Tasks)), make([]int, len(app.Tasks))
	for i := range app.Tasks {
		task := &app.Tasks[i]
		stages[i] = b.stage(app, task)
		if leader, ok := named[task.After]; task.After != "" && ok {
			stages[i].After = leader
		} else if task.After != "" {
			b.findings.Errorf(task.Source, "unknown-name", "app %q has no stage named %q", app.Name, task.After)
		}
		after[i] = stages[i].After
	}
	if i := inCycle(after); i >= 0 {
		b.findings.Errorf(app.Tasks[i].Source, "cycle", "stage %q of app %q comes after itself, so it could never start", stages[i].Name, app.Name)
	}
	return stages
}

func (b *Builder) stage(app *scenario.App, task *scenario.Stage) Stage {
	size, err := b.profile(task.Profile)
	if err == nil {
		size, err = b.Plan.Types.Overlay(size, task.Resources)
	}
	if err != nil {
		b.findings.Errorf(cmp.Or(task.Source, app.Source), "bad-resource", "a task of %q: %v", app.Name, err)
	}
	if task.Duration != scenario.Forever {
		b.Plan.LongestTaskMs = max(b.Plan.LongestTaskMs, int64(task.Duration))
	}
	return Stage{
		Name: task.Name, After: -1, Count: int64(copies(task.Count)), Size: size, DurationMs: int64(task.Duration),
		Label: task.Label, Priority: task.Priority, Locality: b.locality(task),
	}
}

func (b *Builder) profile(name string) (resource.Vector, error) {
	size, known := b.profiles[name]
	if known || name == "" {
		return size, nil
	}
	amounts, declared := b.scenario.Profiles[name]
	if !declared {
		return size, fmt.Errorf("no resource profile is named %q", name)
	}
	size, err := b.Plan.Types.Overlay(size, amounts)
	if err != nil {
		return size, fmt.Errorf("profile %q: %w", name, err)
	}
	b.profiles[name] = size
	return size, nil
}

func (b *Builder) locality(task *scenario.Stage) *Locality {
	if len(task.Hosts)+len(task.Racks) == 0 {
		return nil
	}
	wanted := &Locality{Hosts: map[int]bool{}, Racks: map[string]bool{}}
	for _, rack := range task.Racks {
		wanted.Racks[rack] = true
	}
	for _, host := range task.Hosts {
		if node, ok := b.find("node", b.nodes, host, task.Source); ok {
			wanted.Hosts[node], wanted.Racks[b.Plan.Nodes[node].Rack] = true, true
		}
	}
	return wanted
}
