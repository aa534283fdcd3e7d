package generate

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// edited returns the allocation file after some edits, which later reloads keep.
func (b *builder) edited(edits ...func(*builder)) string {
	b.fixAllocations()
	on := b.on
	b.on = true
	for _, edit := range edits {
		edit(b)
	}
	b.on = on
	return b.allocationFile()
}

func (b *builder) fileEdits() []func(*builder) {
	return some(b, 25, []func(*builder){fairWeights, minResources, maxResources, maxAMShare, queueMaxApps, userMaxApps, fifo, drf, clearQueueSettings})
}

func clearQueueSettings(b *builder) {
	for _, q := range b.queues() {
		q.elements = nil
	}
}

func (b *builder) reload(at spec.Duration, file string) {
	b.event(spec.Event{At: at, Refresh: &spec.Refresh{Allocations: file}})
}

func reloadSettings(b *builder) {
	for range b.between(1, 2) {
		b.reload(b.moment(2, 35), b.edited(b.fileEdits()...))
	}
}

// reloadQueues takes a queue out of the file, adds one, or turns a leaf into a parent or a parent into a leaf.
func reloadQueues(b *builder) {
	b.reload(b.moment(1, 20), b.edited(fairWeights, func(b *builder) {
		switch q := pick(b, b.queues()...); b.IntN(3) {
		case 0:
			q.parent.children = slices.DeleteFunc(q.parent.children, func(other *queue) bool { return other == q })
		case 1:
			q.elements, q.children = nil, nil
			if b.chance(70) {
				q.add("p")
			}
		default:
			b.element(q.parent.add("p"), "weight", 5)
		}
	}))
}

// refusedReload adds a fault to a file that would have mattered. With the feature off, the file is taken.
func refusedReload(b *builder) {
	file := b.edited(append(b.fileEdits(), fairWeights, maxResources)...)
	fault := pick(b, `<queue name="a.b"/>`, `<userMaxAppsDefault>many</userMaxAppsDefault>`, `<queue name="z"><weight></weight></queue>`, `<oops>`)
	if b.on {
		file = strings.Replace(file, "</allocations>", "  "+fault+"\n</allocations>", 1)
	}
	b.Events = append(b.Events, spec.Event{At: b.moment(2, 25), Refresh: &spec.Refresh{Allocations: file}})
}
