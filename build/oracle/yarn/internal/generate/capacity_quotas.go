package generate

import (
	"fmt"
	"slices"
	"strings"
)

func weights(b *builder) {
	for _, parent := range b.parents() {
		if parent != b.root && b.chance(20) {
			continue // A parent with a weight may have children with percentages.
		}
		for _, q := range parent.children {
			b.set(q.key("capacity"), fmt.Sprint(pick(b, 0.5, 1, 1, 2, 3, 7, 20), "w"))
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
func (b *builder) amounts(fraction float64) string {
	var parts []string
	for _, resource := range []string{"memory", "vcores", gpu} {
		total := b.total(resource)
		if total > 0 {
			parts = append(parts, fmt.Sprintf("%s=%d", resource, int(float64(total)*fraction)))
		}
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// absolute sets guarantees that may add up to more or less than the cluster has.
func absolute(b *builder) {
	scales := map[*queue]float64{b.root: pick(b, 0.8, 1, 1.3, 2)}
	for _, q := range b.queues() {
		scales[q] = scales[q.parent] * pick(b, 0.5, 0.8, 1, 1)
		b.set(q.key("capacity"), b.amounts(q.fraction()*scales[q]))
	}
}

func capacityVectors(b *builder) {
	b.set(capacity+"legacy-queue-mode.enabled", false)
	for _, q := range b.queues() {
		amount := func(resource string) string {
			return pick(b, fmt.Sprint(q.percent, "%"), fmt.Sprint(b.between(1, 5), "w"), fmt.Sprint(int(float64(b.total(resource))*q.fraction())))
		}
		vector := "[memory=" + amount("memory") + ",vcores=" + amount("vcores")
		if b.total(gpu) > 0 {
			vector += "," + gpu + "=" + amount(gpu)
		}
		b.set(q.key("capacity"), pick(b, vector+"]", vector+"]", vector+"]", fmt.Sprint(q.percent), "2w", b.amounts(q.fraction())))
	}
}

func maximumCapacity(b *builder) {
	for _, q := range some(b, 60, b.queues()) {
		percent := min(100, int(q.percent)+pick(b, 1, 5, 15, 30))
		switch {
		case b.has("absolute"):
			b.set(q.key("maximum-capacity"), b.amounts(q.fraction()*2))
		case b.has("capacity-vectors") && b.chance(50):
			b.set(q.key("maximum-capacity"), fmt.Sprintf("[memory=%d%%,vcores=%d]", percent, b.between(4, 20)))
		default:
			b.set(q.key("maximum-capacity"), pick(b, percent, percent, percent, percent, -1))
		}
	}
}

// labelKey names a queue's property for one partition.
func (q *queue) labelKey(label, property string) string {
	return q.key("accessible-node-labels." + label + "." + property)
}

// labelsOf lists the labels in which a queue has been given a part.
func (b *builder) labelsOf(q *queue) []string {
	return slices.DeleteFunc([]string{"x", "y"}, func(label string) bool { return b.Config[q.labelKey(label, "capacity")] == nil })
}
