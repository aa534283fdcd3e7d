package generate

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// WithExecutors has some of a family's apps run their tasks in executors, so that AMs cancel asks and give containers back.
func WithExecutors(f Family) Family {
	f.background = slices.Concat(f.background, f.measured)
	f.measured = []feature{
		{name: "executors", apply: executors, last: true, boost: 100},
		{name: "dynamic-allocation", apply: dynamicAllocation, last: true, boost: 5},
		{name: "idle-timeout", apply: idleTimeout, with: []string{"dynamic-allocation"}, last: true, boost: 5},
		{name: "min-executors", apply: minExecutors, with: []string{"dynamic-allocation"}, last: true},
	}
	return f
}

// executors take the size and the label of an app's first stage.
func executors(b *builder) {
	for _, app := range some(b, 70, b.apps()) {
		size := spec.Resources{"memory": 1024, "vcores": 1}
		maps.Copy(size, app.Tasks[0].Resources)
		count := b.between(1, 6)
		if b.on {
			app.Executors = &spec.Executors{Resources: size, Label: app.Tasks[0].Label, Count: count}
			for i, stage := range app.Tasks {
				app.Tasks[i] = spec.Stage{Name: stage.Name, After: stage.After, Count: stage.Count, Duration: stage.Duration}
			}
		}
	}
}

func (b *builder) dynamicExecutors() (all []*spec.Executors) {
	for _, app := range b.apps() {
		if app.Executors != nil && app.Executors.Max > 0 {
			all = append(all, app.Executors)
		}
	}
	return all
}

// dynamicAllocation adds a last long task, so that the app wants fewer executors while it still runs.
func dynamicAllocation(b *builder) {
	for _, app := range b.apps() {
		e, last := app.Executors, app.Tasks[len(app.Tasks)-1]
		if e != nil && b.chance(85) {
			app.Tasks = append(app.Tasks, spec.Stage{Name: "tail", After: pick(b, last.Name, ""), Count: 1, Duration: b.moment(5, 30)})
			first, most, backlog := pick(b, 0, 0, e.Count), e.Count+b.between(0, 30), pick(b, spec.Second, spec.Second, b.moment(1, 4))
			if b.on {
				e.Count, e.Max, e.BacklogTimeout = first, most, backlog
			}
		}
	}
}

func idleTimeout(b *builder) {
	for _, e := range b.dynamicExecutors() {
		assign(b, &e.IdleTimeout, b.moment(1, 6))
	}
}

func minExecutors(b *builder) {
	for _, e := range b.dynamicExecutors() {
		assign(b, &e.Min, min(b.between(1, 4), e.Max))
	}
}
