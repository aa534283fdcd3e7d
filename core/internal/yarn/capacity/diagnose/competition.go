package diagnose

import (
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/report"
)

// clusterCompetition diagnoses an app that no limit stops, but for which other apps leave no room.
func (d *diagnoser) clusterCompetition() {
	if d.sim.NodeCount > 0 {
		d.competitionBelow(d.tree.Root)
	}
}

// competitionBelow finds the other apps that hold the room of top, which is the app's leaf or a queue above it.
func (d *diagnoser) competitionBelow(top *config.Queue) {
	if top == nil {
		return
	}
	var overServed *config.Queue
	var most float32
	top.Walk(func(q *config.Queue) {
		if !q.Leaf || q == d.conf {
			return
		}
		excess := d.overGuarantee(q)
		if excess > most {
			overServed, most = q, excess
		}
	})
	if overServed != nil {
		d.guarantee()
		d.Stepf("%s holds %s", d.conf.Path, d.Format(d.used(d.conf)))
		d.Stepf("%s holds %s, against a guarantee of %s",
			overServed.Path, d.Format(d.used(overServed)), d.Format(d.quota(overServed).Min))
		d.preemptBetweenQueues(d.conf, overServed)
		d.offerLowerMaximum(overServed)
		d.offerCapacity()
	}
	leaf := d.leaf(d.conf)
	if len(leaf.ActiveApps) <= 1 {
		return
	}
	others := resource.Diff(d.used(d.conf), d.heldOn(d.Why.Partition))
	if others[resource.Memory] > 0 {
		d.Stepf("the other apps of %s hold %s", d.conf.Path, d.Format(others))
	}
	if !d.conf.FairOrder {
		d.Offer(diagnosis.OneStep(diagnosis.Property.Set(d.setting(d.conf, "ordering-policy", "fifo", false), "fair")))
	}
	if leaf.Users > 1 {
		percent := d.setting(d.conf, "minimum-user-limit-percent", textfmt.Number(d.conf.UserLimitPercent), true)
		d.Offer(diagnosis.Property.LowerPercent(percent, float64(d.conf.UserLimitPercent), 0, ""))
	}
	d.preemptWithinQueue(d.conf)
}

// heldOn sums the app's containers and reservations on a partition.
func (d *diagnoser) heldOn(partition int) (held resource.Vector) {
	for _, c := range append(d.App.Reservations(), d.App.Containers...) {
		if c.Node.Partition == partition {
			held.Add(c.Size)
		}
	}
	return held
}

// overGuarantee is the largest part of a resource of the partition that a queue holds beyond its guarantee.
func (d *diagnoser) overGuarantee(q *config.Queue) (most float32) {
	partition := d.Why.Partition
	for i, total := range d.sim.Partitions[partition][:d.Why.Counted] {
		if total > 0 {
			most = max(most, float32(d.used(q)[i]-d.quota(q).Min[i])/float32(total))
		}
	}
	return most
}

// offerLowerMaximum lowers the maximum of a queue that has borrowed, so that it leaves room.
func (d *diagnoser) offerLowerMaximum(overServed *config.Queue) {
	setting := d.p.Setting("100", d.tree.Key(overServed, d.label, "maximum-capacity"))
	percent, isPercent := props.ParseFloat(setting.Value, 64)
	if !isPercent {
		return
	}
	if percent < 0 {
		percent = 100
	}
	d.Offer(diagnosis.Property.LowerPercent(setting, percent, 100*float64(d.quota(overServed).Capacity), ""))
}

// offerCapacity raises the leaf's weight, or moves percentage points to it from its largest sibling.
func (d *diagnoser) offerCapacity() {
	capacity := func(q *config.Queue) report.Setting { return d.p.Setting("", d.tree.Key(q, d.label, "capacity")) }
	own := capacity(d.conf)
	text, isWeight := strings.CutSuffix(own.Value, "w")
	if isWeight {
		weight, _ := props.ParseFloat(text, 64)
		d.Offer(diagnosis.Property.Range(own, weight, 10*max(weight, 1), 1, "w"))
		return
	}
	percent, isPercent := props.ParseFloat(own.Value, 64)
	var donor report.Setting
	most := 0.0
	for _, sibling := range d.conf.Parent.Children {
		given, ok := props.ParseFloat(capacity(sibling).Value, 64)
		if ok && sibling != d.conf && given > most {
			donor, most = capacity(sibling), given
		}
	}
	if isPercent && !d.conf.AutoCreated() {
		d.Offer(diagnosis.Adjustment{Steps: int(most-1) / diagnosis.PercentStep, At: func(step int) diagnosis.Change {
			points := step * diagnosis.PercentStep
			return diagnosis.Change{Edits: []diagnosis.Edit{
				diagnosis.Property.Set(own, textfmt.Number(percent+float64(points))),
				diagnosis.Property.Set(donor, textfmt.Number(most-float64(points))),
			}}
		}})
	}
}
