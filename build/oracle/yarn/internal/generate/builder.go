package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// builder holds a scenario while it is generated.
type builder struct {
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

func newBuilder(scheduler string, seed uint64) *builder {
	return &builder{
		Scenario: &spec.Scenario{Version: 1, Scheduler: scheduler, Config: spec.Config{}},
		Rand:     stream(seed, "base"), on: true,
		root: &queue{name: "root", path: "root", percent: 100, tag: "queue"},
	}
}

func (b *builder) has(feature string) bool { return slices.Contains(b.features, feature) }

// set gives a property a value, unless the feature is switched off.
func (b *builder) set(name string, value any) {
	if b.on {
		b.setAlways(name, value)
	}
}

// setAlways sets a property that a feature depends on, even while the feature is switched off.
func (b *builder) setAlways(name string, value any) { b.Config[name] = fmt.Sprint(value) }

// assign gives a field of the scenario a value, unless the feature is switched off.
func assign[T any](b *builder, field *T, value T) {
	if b.on {
		*field = value
	}
}

func (b *builder) event(event spec.Event) { assign(b, &b.Events, append(b.Events, event)) }

func pick[T any](b *builder, choices ...T) T { return choices[b.IntN(len(choices))] }

// some picks about that percentage of the items, and at least one, in order.
func some[T any](b *builder, percent int, items []T) (picked []T) {
	sure := b.IntN(len(items))
	for i, item := range items {
		if b.chance(percent) || i == sure {
			picked = append(picked, item)
		}
	}
	return picked
}

func (b *builder) chance(percent int) bool { return b.IntN(100) < percent }

func (b *builder) between(low, high int) int { return low + b.IntN(high-low+1) }

// moment is a time between two seconds. Half are whole seconds, so that things fall due together.
func (b *builder) moment(low, high int) spec.Duration {
	return spec.Duration(b.between(low, high)*1000 + pick(b, 0, b.IntN(1000)))
}

// split divides 100 into n positive parts, which may have one decimal place.
func (b *builder) split(n int) []float64 {
	grain := pick(b, 100, 100, 50, 10, 1)
	tenths, parts := slices.Repeat([]int{100}, n), make([]float64, n)
	for left := 1000 - 100*n; left > 0; {
		step := min(left, grain*b.between(1, 300/grain))
		tenths[b.IntN(n)] += step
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

func (b *builder) queues() []*queue { return b.root.below() }

func (b *builder) leaves() []*queue {
	return slices.DeleteFunc(b.queues(), func(q *queue) bool { return len(q.children) > 0 })
}

// parents includes the root.
func (b *builder) parents() []*queue {
	return append([]*queue{b.root}, slices.DeleteFunc(b.queues(), func(q *queue) bool { return len(q.children) == 0 })...)
}

func (b *builder) apps() (apps []*spec.App) {
	for i := range b.Apps {
		apps = append(apps, &b.Apps[i])
	}
	return apps
}

func (b *builder) stages() (stages []*spec.Stage) {
	for _, app := range b.apps() {
		for i := range app.Tasks {
			stages = append(stages, &app.Tasks[i])
		}
	}
	return stages
}

// total sums a resource over the initial nodes.
func (b *builder) total(resource string) (sum int) {
	for _, node := range b.Nodes {
		amount, _ := node.Resources[resource].(int)
		sum += amount
	}
	return sum
}
