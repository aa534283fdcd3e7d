package diagnose

import (
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/report"
)

// labelAccess diagnoses a label that has no nodes, or on which the app's queue has no access or no capacity.
func (d *diagnoser) labelAccess() {
	if d.conf != nil {
		d.citePath(d.conf, "", "default-node-label-expression")
		d.citePath(d.conf, "", "accessible-node-labels")
		if d.label == "" {
			d.label = d.conf.DefaultLabel
		}
	}
	partition := d.sim.Spec.Partition(d.label)
	switch {
	case partition < 0 || d.sim.Partitions[partition].IsZero():
		d.OfferNodes(d.label)
	case d.conf != nil:
		if d.conf.Quotas[partition].Accessible {
			capacity := d.Cite(d.p.Setting("", d.tree.Key(d.conf, d.label, "capacity")))
			d.Stepf("the nodes with label %s have %s, and %s may use none of it while its capacity there is %s",
				d.label, d.Format(d.sim.Partitions[partition]), d.conf.Path, yarn.ValueOrUnset(capacity))
		}
		d.Offer(d.labelAdjustment(partition))
	}
	d.OfferLastResort(d.WithoutLabel())
}

// labelAdjustment gives the app's queue, and each queue above it, access to the label and a capacity there. A queue
// gets all of its parent's capacity if no sibling has any. Otherwise it gets one tenth more at each step.
func (d *diagnoser) labelAdjustment(partition int) diagnosis.Adjustment {
	const mostTenths = 5
	steps := 1
	for q := d.conf; q.Parent != nil; q = q.Parent {
		if q.Quotas[partition].Capacity == 0 && largestSibling(q, partition) != nil {
			steps = mostTenths
		}
	}
	// The run moves on after this diagnosis, so the changes are worked out now.
	changes := make([]diagnosis.Change, steps)
	for i := range changes {
		changes[i].Edits = d.labelEdits(d.conf, partition, i+1)
	}
	if len(changes[0].Edits) == 0 {
		return diagnosis.Adjustment{}
	}
	return diagnosis.Adjustment{Steps: steps, At: func(step int) diagnosis.Change { return changes[step-1] }}
}

// labelEdits lists the edits from the root down to q.
func (d *diagnoser) labelEdits(q *config.Queue, partition, tenths int) (edits []diagnosis.Edit) {
	capacity := d.p.Setting("", d.tree.Key(q, d.label, "capacity"))
	quota := &q.Quotas[partition]
	if q.Parent == nil {
		// Hadoop 3.4 gives the root all of every label. Earlier releases need it written.
		if capacity.Value == "" && largestChild(q, nil, partition) == nil {
			edits = append(edits, diagnosis.Property.Set(capacity, "100"))
		}
		return edits
	}
	edits = d.labelEdits(q.Parent, partition, tenths)
	if !quota.Accessible {
		edits = append(edits, d.accessEdit(q)...)
	}
	if quota.Capacity == 0 && quota.Min.IsZero() {
		edits = append(edits, d.capacityEdits(q, capacity, partition, tenths)...)
	}
	maximum := d.p.Setting("", d.tree.Key(q, d.label, "maximum-capacity"))
	if maximum.Value == "0" {
		edits = append(edits, diagnosis.Property.Set(maximum, "100"))
	}
	return edits
}

// accessEdit is empty for a queue that inherits its parent's labels.
func (d *diagnoser) accessEdit(q *config.Queue) []diagnosis.Edit {
	key := d.tree.Key(q, "", "accessible-node-labels")
	if !d.p.Has(key) {
		return nil
	}
	labels := d.p.Setting("", key)
	return []diagnosis.Edit{diagnosis.Property.Set(labels, strings.TrimPrefix(labels.Value+","+d.label, ","))}
}

// capacityEdits write the capacity in the form that the queue's siblings use on the label, or else that it uses elsewhere.
func (d *diagnoser) capacityEdits(q *config.Queue, capacity report.Setting, partition, tenths int) []diagnosis.Edit {
	donor := largestSibling(q, partition)
	model := d.p.Setting("", d.tree.Key(q, "", "capacity"))
	if donor != nil {
		model = d.p.Setting("", d.tree.Key(donor, d.label, "capacity"))
	}
	switch {
	case strings.HasSuffix(model.Value, "w"):
		return []diagnosis.Edit{diagnosis.Property.Set(capacity, strconv.Itoa(tenths)+"w")}
	case strings.HasPrefix(model.Value, "[") && donor == nil:
		return []diagnosis.Edit{diagnosis.Property.Set(capacity, d.inBrackets(d.sim.Partitions[partition]))}
	case strings.HasPrefix(model.Value, "["):
		whole := donor.Quotas[partition].ConfiguredMin
		var part resource.Vector
		for i := range part {
			part[i] = whole[i] * int64(tenths) / 10
		}
		return []diagnosis.Edit{
			diagnosis.Property.Set(capacity, d.inBrackets(part)),
			diagnosis.Property.Set(model, d.inBrackets(resource.Diff(whole, part))),
		}
	case donor == nil:
		return []diagnosis.Edit{diagnosis.Property.Set(capacity, "100")}
	}
	percent, _ := props.ParseFloat(model.Value, 64)
	points := min(float64(10*tenths), percent/2)
	return []diagnosis.Edit{
		diagnosis.Property.Set(capacity, textfmt.Number(points)), diagnosis.Property.Set(model,
			textfmt.Number(percent-points)),
	}
}

func largestSibling(q *config.Queue, partition int) *config.Queue {
	return largestChild(q.Parent, q, partition)
}

// largestChild returns nil if no child but the excepted one has a capacity on the partition.
func largestChild(parent, except *config.Queue, partition int) (largest *config.Queue) {
	var most float32
	for _, child := range parent.Children {
		capacity := child.Quotas[partition].Capacity
		if child != except && capacity > most {
			largest, most = child, capacity
		}
	}
	return largest
}
