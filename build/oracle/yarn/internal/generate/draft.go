package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// draft is a scenario in the making.
type draft struct {
	*spec.Scenario
	*rand.Rand
	root     *queue
	features []string
	// on is false while a feature that is switched off is applied.
	on bool
	// topLevel holds the allocation file's lines outside any queue.
	topLevel []string
}

type queue struct {
	name, path string
	parent     *queue
	children   []*queue
	// percent is the queue's part of its parent.
	percent float64
	// tag, attributes and elements make up the queue in an allocation file.
	tag, attributes string
	elements        []string
}

var users = []string{"ana", "bo", "cy", "di.e"}

func newDraft(scheduler string, seed uint64) *draft {
	return &draft{
		Scenario: &spec.Scenario{Version: 1, Scheduler: scheduler, Config: spec.Config{}},
		Rand:     stream(seed, "base"), on: true,
		root: &queue{name: "root", path: "root", percent: 100, tag: "queue"},
	}
}

func (d *draft) has(feature string) bool { return slices.Contains(d.features, feature) }

// set gives a property a value, unless the feature is switched off.
func (d *draft) set(name string, value any) {
	if d.on {
		d.given(name, value)
	}
}

// given sets a property that a feature only depends on.
func (d *draft) given(name string, value any) { d.Config[name] = fmt.Sprint(value) }

// assign is set for the rest of the scenario.
func assign[T any](d *draft, field *T, value T) {
	if d.on {
		*field = value
	}
}

func (d *draft) event(event spec.Event) { assign(d, &d.Events, append(d.Events, event)) }

func pick[T any](d *draft, choices ...T) T { return choices[d.IntN(len(choices))] }

// some picks about that percentage of the items, and at least one, in order.
func some[T any](d *draft, percent int, items []T) (picked []T) {
	sure := d.IntN(len(items))
	for i, item := range items {
		if d.chance(percent) || i == sure {
			picked = append(picked, item)
		}
	}
	return picked
}

func (d *draft) chance(percent int) bool { return d.IntN(100) < percent }

func (d *draft) between(low, high int) int { return low + d.IntN(high-low+1) }

// moment is a time between two seconds. Half are whole seconds, so that things fall due together.
func (d *draft) moment(low, high int) spec.Duration {
	return spec.Duration(d.between(low, high)*1000 + pick(d, 0, d.IntN(1000)))
}

// split divides 100 into n positive parts, which may have one decimal place.
func (d *draft) split(n int) []float64 {
	grain := pick(d, 100, 100, 50, 10, 1)
	tenths, parts := slices.Repeat([]int{100}, n), make([]float64, n)
	for left := 1000 - 100*n; left > 0; {
		step := min(left, grain*d.between(1, 300/grain))
		tenths[d.IntN(n)] += step
		left -= step
	}
	for i := range parts {
		parts[i] = float64(tenths[i]) / 10
	}
	return parts
}

func (q *queue) add(name string) *queue {
	child := &queue{name: name, path: q.path + "." + name, parent: q, tag: "queue"}
	q.children = append(q.children, child)
	return child
}

// below lists the queue's descendants, parents first.
func (q *queue) below() (queues []*queue) {
	for _, child := range q.children {
		queues = append(append(queues, child), child.below()...)
	}
	return queues
}

func (d *draft) queues() []*queue { return d.root.below() }

func (d *draft) leaves() []*queue {
	return slices.DeleteFunc(d.queues(), func(q *queue) bool { return len(q.children) > 0 })
}

// parents includes the root.
func (d *draft) parents() []*queue {
	return append([]*queue{d.root}, slices.DeleteFunc(d.queues(), func(q *queue) bool { return len(q.children) == 0 })...)
}

func (d *draft) apps() (apps []*spec.App) {
	for i := range d.Apps {
		apps = append(apps, &d.Apps[i])
	}
	return apps
}

func (d *draft) stages() (stages []*spec.Stage) {
	for _, app := range d.apps() {
		for i := range app.Tasks {
			stages = append(stages, &app.Tasks[i])
		}
	}
	return stages
}

// total sums a resource over the initial nodes.
func (d *draft) total(resource string) (sum int) {
	for _, node := range d.Nodes {
		amount, _ := node.Resources[resource].(int)
		sum += amount
	}
	return sum
}
