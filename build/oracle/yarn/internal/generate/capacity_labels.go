package generate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

func labels(d *draft) {
	d.Labels = map[string]spec.Label{}
	for _, label := range []string{"x", "y"}[:pick(d, 1, 1, 2)] {
		d.Labels[label] = spec.Label{}
		memory := 0
		for i := range d.between(1, 3) {
			size := d.nodeSize()
			memory += size[0]
			d.Nodes = append(d.Nodes, spec.Node{
				Name: fmt.Sprint(label, i), Rack: d.Nodes[0].Rack, Label: label, Resources: spec.Resources{"memory": size[0], "vcores": size[1]},
			})
		}
		d.given(d.root.labelKey(label, "capacity"), 100)
		d.shareLabel(d.root, label, memory)
	}
	for _, q := range d.queues() {
		if own := d.labelsOf(q); d.chance(75) || q.parent != d.root {
			d.given(q.key("accessible-node-labels"), cmp.Or(strings.Join(own, ","), " "))
		}
	}
	for _, app := range d.apps() {
		for i := range app.Tasks {
			if label := d.labelFor(app); d.chance(50) && app.Tasks[i].Hosts == nil && app.Tasks[i].Racks == nil {
				assign(d, &app.Tasks[i].Label, label)
			}
		}
	}
}

// shareLabel divides a parent's part of a label among some of its children.
func (d *draft) shareLabel(parent *queue, label string, memory int) {
	if len(parent.children) == 0 {
		return
	}
	children := some(d, 75, parent.children)
	for i, percent := range d.split(len(children)) {
		part := memory * int(percent) / 100
		var value any = percent
		if written := fmt.Sprint(d.Config[children[i].key("capacity")]); d.has("absolute") {
			value = fmt.Sprintf("[memory=%d,vcores=%d]", part, part/1024)
		} else if strings.HasSuffix(written, "w") {
			value = fmt.Sprint(percent, "w")
		}
		d.given(children[i].labelKey(label, "capacity"), value)
		d.shareLabel(children[i], label, part)
	}
}

// labelFor is nearly always a label that the app's queue may use, or none.
func (d *draft) labelFor(app *spec.App) string {
	for _, q := range d.leaves() {
		if own := d.labelsOf(q); (app.Queue == q.path || app.Queue == q.name) && len(own) > 0 {
			return pick(d, own...)
		}
	}
	return pick(d, "", "", "", "", "", "", "x", "unknown")
}

func nonExclusiveLabels(d *draft) {
	if d.on {
		d.Labels["x"] = spec.Label{Exclusive: new(false)}
	}
}

func labelMaximum(d *draft) {
	for _, q := range d.queues() {
		for _, label := range d.labelsOf(q) {
			if limit := pick(d, 30, 50, 70); d.has("absolute") {
				d.set(q.labelKey(label, "maximum-capacity"), d.Config[q.labelKey(label, "capacity")])
			} else if d.chance(80) {
				d.set(q.labelKey(label, "maximum-capacity"), limit)
			}
			if d.chance(25) {
				d.set(q.labelKey(label, "maximum-am-resource-percent"), pick(d, 0.1, 0.6))
			}
		}
	}
}

func defaultLabel(d *draft) {
	for _, q := range some(d, 60, d.queues()) {
		if own := d.labelsOf(q); len(own) > 0 {
			d.set(q.key("default-node-label-expression"), pick(d, own...))
		}
	}
}

func amLabel(d *draft) {
	for _, app := range some(d, 50, d.apps()) {
		if label := d.labelFor(app); d.chance(50) {
			assign(d, &app.Label, label)
		} else if label != "" {
			assign[any](d, &app.AM, spec.Resources{"label": label})
		}
	}
}
