package generate

import (
	"fmt"
	"slices"
	"strings"
)

func weights(d *draft) {
	for _, parent := range d.parents() {
		if parent != d.root && d.chance(20) {
			continue // percentages may stand under a weight
		}
		for _, q := range parent.children {
			d.set(q.key("capacity"), fmt.Sprint(pick(d, 0.5, 1, 1, 2, 3, 7, 20), "w"))
		}
	}
}

// fraction is the queue's part of the cluster.
func (q *queue) fraction() float64 {
	if q.parent == nil {
		return 1
	}
	return float64(q.parent.fraction()*q.percent) / 100
}

// amounts writes a part of the cluster in brackets.
func (d *draft) amounts(fraction float64) string {
	var parts []string
	for _, resource := range []string{"memory", "vcores", gpu} {
		if total := d.total(resource); total > 0 {
			parts = append(parts, fmt.Sprintf("%s=%d", resource, int(float64(total)*fraction)))
		}
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// absolute may promise more than the cluster has, or less.
func absolute(d *draft) {
	scales := map[*queue]float64{d.root: pick(d, 0.8, 1, 1.3, 2)}
	for _, q := range d.queues() {
		scales[q] = scales[q.parent] * pick(d, 0.5, 0.8, 1, 1)
		d.set(q.key("capacity"), d.amounts(q.fraction()*scales[q]))
	}
}

func capacityVectors(d *draft) {
	d.set(capacity+"legacy-queue-mode.enabled", false)
	for _, q := range d.queues() {
		amount := func(resource string) string {
			return pick(d, fmt.Sprint(q.percent, "%"), fmt.Sprint(d.between(1, 5), "w"), fmt.Sprint(int(float64(d.total(resource))*q.fraction())))
		}
		vector := "[memory=" + amount("memory") + ",vcores=" + amount("vcores")
		if d.total(gpu) > 0 {
			vector += "," + gpu + "=" + amount(gpu)
		}
		d.set(q.key("capacity"), pick(d, vector+"]", vector+"]", vector+"]", fmt.Sprint(q.percent), "2w", d.amounts(q.fraction())))
	}
}

func maximumCapacity(d *draft) {
	for _, q := range some(d, 60, d.queues()) {
		percent := min(100, int(q.percent)+pick(d, 1, 5, 15, 30))
		switch {
		case d.has("absolute"):
			d.set(q.key("maximum-capacity"), d.amounts(q.fraction()*2))
		case d.has("capacity-vectors") && d.chance(50):
			d.set(q.key("maximum-capacity"), fmt.Sprintf("[memory=%d%%,vcores=%d]", percent, d.between(4, 20)))
		default:
			d.set(q.key("maximum-capacity"), pick(d, percent, percent, percent, percent, -1))
		}
	}
}

// labelKey names a queue's property for one partition.
func (q *queue) labelKey(label, property string) string {
	return q.key("accessible-node-labels." + label + "." + property)
}

// labelsOf lists the labels in which a queue has been given a part.
func (d *draft) labelsOf(q *queue) []string {
	return slices.DeleteFunc([]string{"x", "y"}, func(label string) bool { return d.Config[q.labelKey(label, "capacity")] == nil })
}
