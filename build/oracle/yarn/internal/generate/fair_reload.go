package generate

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// edited returns the allocation file after some edits, which later reloads keep.
func (d *draft) edited(edits ...func(*draft)) string {
	d.fixAllocations()
	on := d.on
	d.on = true
	for _, edit := range edits {
		edit(d)
	}
	d.on = on
	return d.allocationFile()
}

func (d *draft) fileEdits() []func(*draft) {
	return some(d, 25, []func(*draft){fairWeights, minResources, maxResources, maxAMShare, queueMaxApps, userMaxApps, fifo, drf, forgetSettings})
}

func forgetSettings(d *draft) {
	for _, q := range d.queues() {
		q.elements = nil
	}
}

func (d *draft) reload(at spec.Duration, file string) {
	d.event(spec.Event{At: at, Refresh: &spec.Refresh{Allocations: file}})
}

func reloadSettings(d *draft) {
	for range d.between(1, 2) {
		d.reload(d.moment(2, 35), d.edited(d.fileEdits()...))
	}
}

// reloadQueues takes a queue out of the file, adds one, or turns a leaf into a parent or a parent into a leaf.
func reloadQueues(d *draft) {
	d.reload(d.moment(1, 20), d.edited(fairWeights, func(d *draft) {
		switch q := pick(d, d.queues()...); d.IntN(3) {
		case 0:
			q.parent.children = slices.DeleteFunc(q.parent.children, func(other *queue) bool { return other == q })
		case 1:
			q.elements, q.children = nil, nil
			if d.chance(70) {
				q.add("p")
			}
		default:
			d.element(q.parent.add("p"), "weight", 5)
		}
	}))
}

// refusedReload spoils a file that would have mattered. Switched off, the file is taken.
func refusedReload(d *draft) {
	file := d.edited(append(d.fileEdits(), fairWeights, maxResources)...)
	fault := pick(d, `<queue name="a.b"/>`, `<userMaxAppsDefault>many</userMaxAppsDefault>`, `<queue name="z"><weight></weight></queue>`, `<oops>`)
	if d.on {
		file = strings.Replace(file, "</allocations>", "  "+fault+"\n</allocations>", 1)
	}
	d.Events = append(d.Events, spec.Event{At: d.moment(2, 25), Refresh: &spec.Refresh{Allocations: file}})
}
