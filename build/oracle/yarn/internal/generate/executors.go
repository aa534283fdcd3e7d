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
func executors(d *draft) {
	for _, app := range some(d, 70, d.apps()) {
		size := spec.Resources{"memory": 1024, "vcores": 1}
		maps.Copy(size, app.Tasks[0].Resources)
		if count := d.between(1, 6); d.on {
			app.Executors = &spec.Executors{Resources: size, Label: app.Tasks[0].Label, Count: count}
			for i, stage := range app.Tasks {
				app.Tasks[i] = spec.Stage{Name: stage.Name, After: stage.After, Count: stage.Count, Duration: stage.Duration}
			}
		}
	}
}

func (d *draft) dynamicExecutors() (all []*spec.Executors) {
	for _, app := range d.apps() {
		if app.Executors != nil && app.Executors.Max > 0 {
			all = append(all, app.Executors)
		}
	}
	return all
}

// dynamicAllocation adds a last long task, so that the app wants fewer executors while it still runs.
func dynamicAllocation(d *draft) {
	for _, app := range d.apps() {
		if e, last := app.Executors, app.Tasks[len(app.Tasks)-1]; e != nil && d.chance(85) {
			app.Tasks = append(app.Tasks, spec.Stage{Name: "tail", After: pick(d, last.Name, ""), Count: 1, Duration: d.moment(5, 30)})
			if first, most, backlog := pick(d, 0, 0, e.Count), e.Count+d.between(0, 30), pick(d, spec.Second, spec.Second, d.moment(1, 4)); d.on {
				e.Count, e.Max, e.BacklogTimeout = first, most, backlog
			}
		}
	}
}

func idleTimeout(d *draft) {
	for _, e := range d.dynamicExecutors() {
		assign(d, &e.IdleTimeout, d.moment(1, 6))
	}
}

func minExecutors(d *draft) {
	for _, e := range d.dynamicExecutors() {
		assign(d, &e.Min, min(d.between(1, 4), e.Max))
	}
}
