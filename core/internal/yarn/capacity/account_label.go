package capacity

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

// labelAccess covers a label that has no nodes, or on which the app's queue has no access or no capacity.
func (l *ledger) labelAccess() {
	if l.conf != nil {
		l.citePath(l.conf, "", "default-node-label-expression")
		l.citePath(l.conf, "", "accessible-node-labels")
		if l.label == "" {
			l.label = l.conf.DefaultLabel
		}
	}
	partition := l.s.sim.Plan.Partition(l.label)
	switch {
	case partition < 0 || l.s.sim.Partitions[partition].IsZero():
		l.OfferNodes(l.label)
	case l.conf != nil:
		if l.conf.Quotas[partition].Accessible {
			capacity := l.Cite(l.p.Setting("", l.s.tree.Key(l.conf, l.label, "capacity")))
			l.Stepf("the nodes with label %s have %s, and %s may use none of it while its capacity there is %s",
				l.label, l.Format(l.s.sim.Partitions[partition]), l.conf.Path, yarn.State(capacity))
		}
		l.Offer(l.openLabel(partition))
	}
	l.OfferLastResort(l.WithoutLabel())
}

// openLabel gives the app's queue, and each above it, access to the label and a capacity there. A queue
// gets all of its parent's if no sibling has any. Otherwise it gets a tenth of it more at each step.
func (l *ledger) openLabel(partition int) diagnosis.Lever {
	const mostTenths = 5
	steps := 1
	for q := l.conf; q.Parent != nil; q = q.Parent {
		if q.Quotas[partition].Capacity == 0 && largestSibling(q, partition) != nil {
			steps = mostTenths
		}
	}
	// The run moves on after this account, so the changes are worked out now.
	changes := make([]diagnosis.Change, steps)
	for i := range changes {
		changes[i].Edits = l.labelEdits(l.conf, partition, i+1)
	}
	if len(changes[0].Edits) == 0 {
		return diagnosis.Lever{}
	}
	return diagnosis.Lever{Steps: steps, At: func(step int) diagnosis.Change { return changes[step-1] }}
}

// labelEdits lists the edits from the root down to q.
func (l *ledger) labelEdits(q *config.Queue, partition, tenths int) (edits []diagnosis.Edit) {
	capacity := l.p.Setting("", l.s.tree.Key(q, l.label, "capacity"))
	quota := &q.Quotas[partition]
	if q.Parent == nil {
		// Hadoop 3.4 gives the root all of every label. Earlier releases need it written.
		if capacity.Value == "" && largestChild(q, nil, partition) == nil {
			edits = append(edits, diagnosis.Property.Set(capacity, "100"))
		}
		return edits
	}
	edits = l.labelEdits(q.Parent, partition, tenths)
	if !quota.Accessible {
		edits = append(edits, l.accessEdit(q)...)
	}
	if quota.Capacity == 0 && quota.Min.IsZero() {
		edits = append(edits, l.capacityEdits(q, capacity, partition, tenths)...)
	}
	if maximum := l.p.Setting("", l.s.tree.Key(q, l.label, "maximum-capacity")); maximum.Value == "0" {
		edits = append(edits, diagnosis.Property.Set(maximum, "100"))
	}
	return edits
}

// accessEdit is empty for a queue that inherits its parent's labels.
func (l *ledger) accessEdit(q *config.Queue) []diagnosis.Edit {
	key := l.s.tree.Key(q, "", "accessible-node-labels")
	if !l.p.Has(key) {
		return nil
	}
	labels := l.p.Setting("", key)
	return []diagnosis.Edit{diagnosis.Property.Set(labels, strings.TrimPrefix(labels.Value+","+l.label, ","))}
}

// capacityEdits write the capacity in the form that the queue's siblings use on the label, or else that it uses elsewhere.
func (l *ledger) capacityEdits(q *config.Queue, capacity report.Setting, partition, tenths int) []diagnosis.Edit {
	donor := largestSibling(q, partition)
	model := l.p.Setting("", l.s.tree.Key(q, "", "capacity"))
	if donor != nil {
		model = l.p.Setting("", l.s.tree.Key(donor, l.label, "capacity"))
	}
	switch {
	case strings.HasSuffix(model.Value, "w"):
		return []diagnosis.Edit{diagnosis.Property.Set(capacity, strconv.Itoa(tenths)+"w")}
	case strings.HasPrefix(model.Value, "[") && donor == nil:
		return []diagnosis.Edit{diagnosis.Property.Set(capacity, l.inBrackets(l.s.sim.Partitions[partition]))}
	case strings.HasPrefix(model.Value, "["):
		whole := donor.Quotas[partition].ConfiguredMin
		var part resource.Vector
		for i := range part {
			part[i] = whole[i] * int64(tenths) / 10
		}
		return []diagnosis.Edit{
			diagnosis.Property.Set(capacity, l.inBrackets(part)), diagnosis.Property.Set(model, l.inBrackets(resource.Diff(whole, part))),
		}
	case donor == nil:
		return []diagnosis.Edit{diagnosis.Property.Set(capacity, "100")}
	}
	percent, _ := props.ParseFloat(model.Value, 64)
	points := min(float64(10*tenths), percent/2)
	return []diagnosis.Edit{diagnosis.Property.Set(capacity, textfmt.Number(points)), diagnosis.Property.Set(model, textfmt.Number(percent-points))}
}

func largestSibling(q *config.Queue, partition int) *config.Queue {
	return largestChild(q.Parent, q, partition)
}

// largestChild returns nil if no child but the excepted one has a capacity on the partition.
func largestChild(parent, except *config.Queue, partition int) (largest *config.Queue) {
	var most float32
	for _, child := range parent.Children {
		if capacity := child.Quotas[partition].Capacity; child != except && capacity > most {
			largest, most = child, capacity
		}
	}
	return largest
}
