package capacity

import (
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/report"
)

// maximum works out the maximum of q, which is the app's leaf or an ancestor.
func (l *ledger) maximum(q *config.Queue) {
	if q == nil {
		return
	}
	const name = "maximum-capacity"
	quota := l.quota(q)
	l.citePath(q, l.label, name)
	l.Stepf("the maximum of %s = %s", q.Path, l.partOfWhole(quota.AbsoluteMax, quota.Max))
	l.Overflows("the maximum")
	// A maximum is a part of the parent's, so any on the way up may be the one to raise.
	for ; q.Parent != nil; q = q.Parent {
		setting := l.p.Setting("100", l.s.tree.Key(q, l.label, name))
		if percent, ok := props.ParseFloat(setting.Value, 64); ok && percent >= 0 {
			l.Offer(diagnosis.Property.Dial(setting, percent, 100, diagnosis.PercentStep, ""))
		} else if strings.HasPrefix(setting.Value, "[") {
			l.Offer(l.amountsLever(setting, l.quota(q).Max, l.quota(q.Parent).Max))
		}
	}
	if l.label != "" && l.quota(l.conf).Capacity == 0 {
		l.Offer(l.openLabel(l.Why.Partition))
	}
}

// amountsLever raises a setting in brackets by minimum allocations of memory, and the other resources in step.
func (l *ledger) amountsLever(setting report.Setting, from, to resource.Vector) diagnosis.Lever {
	step := l.s.minAllocation()[resource.Memory]
	steps := int((to[resource.Memory] - from[resource.Memory] + step - 1) / step)
	if to == from {
		return diagnosis.Lever{}
	}
	steps = max(steps, 1)
	return diagnosis.Lever{Steps: steps, At: func(n int) diagnosis.Change {
		var amount resource.Vector
		for i := range amount {
			amount[i] = from[i] + (max(to[i]-from[i], 0)*int64(n)+int64(steps)-1)/int64(steps)
		}
		amount[resource.Memory] = min((from[resource.Memory]/step+int64(n))*step, to[resource.Memory])
		return diagnosis.Change{Edits: []diagnosis.Edit{diagnosis.Property.Set(setting, l.inBrackets(amount))}}
	}}
}

// inBrackets writes an amount as an absolute capacity.
func (l *ledger) inBrackets(amount resource.Vector) string {
	var pairs []string
	for i, t := range l.s.sim.Plan.Types {
		pairs = append(pairs, fmt.Sprintf("%s=%d", t.Name, amount[i]))
	}
	return "[" + strings.Join(pairs, ",") + "]"
}

// competition covers an app that no limit stops, and for which others leave no room.
func (l *ledger) competition(leaf *queue) {
	if l.s.sim.NodeCount > 0 {
		l.competitionBelow(l.s.root, leaf)
	}
}

// competitionBelow covers the other apps that hold the room of top, which is the app's leaf or a queue above it.
func (l *ledger) competitionBelow(top, leaf *queue) {
	if top == nil {
		return
	}
	partition := l.Why.Partition
	var borrower *queue
	var most float32
	top.walk(func(q *queue) {
		if !q.conf.Leaf || q == leaf {
			return
		}
		if excess := l.excess(q); excess > most {
			borrower, most = q, excess
		}
	})
	if borrower != nil {
		l.guarantee()
		l.Stepf("%s holds %s", l.conf.Path, l.Format(leaf.books.Usage[partition].Used))
		l.Stepf("%s holds %s, against a guarantee of %s", borrower.conf.Path, l.Format(borrower.books.Usage[partition].Used), l.Format(l.quota(borrower.conf).Min))
		l.preemptBetweenQueues(leaf, borrower)
		l.offerCap(borrower.conf)
		l.offerCapacity()
	}
	if len(leaf.active) <= 1 {
		return
	}
	others := resource.Diff(leaf.books.Usage[partition].Used, l.heldOn(partition))
	if others[resource.Memory] > 0 {
		l.Stepf("the other apps of %s hold %s", l.conf.Path, l.Format(others))
	}
	if !l.conf.FairOrder {
		l.Offer(diagnosis.Switch(diagnosis.Property.Set(l.setting(l.conf, "ordering-policy", "fifo", false), "fair")))
	}
	if leaf.present.Len() > 1 {
		percent := l.setting(l.conf, "minimum-user-limit-percent", textfmt.Number(l.conf.UserLimitPercent), true)
		l.Offer(diagnosis.Property.LowerPercent(percent, float64(l.conf.UserLimitPercent), 0, ""))
	}
	l.preemptWithinQueue(leaf)
}

// heldOn sums the app's containers and reservations on a partition.
func (l *ledger) heldOn(partition int) (held resource.Vector) {
	for _, c := range append(l.App.Reservations(), l.App.Containers...) {
		if c.Node.Partition == partition {
			held.Add(c.Size)
		}
	}
	return held
}

// excess is the largest part of a resource of the partition that a queue holds beyond its guarantee.
func (l *ledger) excess(q *queue) (most float32) {
	partition := l.Why.Partition
	for i, total := range l.s.sim.Partitions[partition][:l.Why.Counted] {
		if total > 0 {
			most = max(most, float32(q.books.Usage[partition].Used[i]-l.quota(q.conf).Min[i])/float32(total))
		}
	}
	return most
}

// offerCap lowers the maximum of a queue that has borrowed, so that it leaves room.
func (l *ledger) offerCap(borrower *config.Queue) {
	setting := l.p.Setting("100", l.s.tree.Key(borrower, l.label, "maximum-capacity"))
	percent, isPercent := props.ParseFloat(setting.Value, 64)
	if !isPercent {
		return
	}
	if percent < 0 {
		percent = 100
	}
	l.Offer(diagnosis.Property.LowerPercent(setting, percent, 100*float64(l.quota(borrower).Capacity), ""))
}

// offerCapacity raises the leaf's weight, or moves percentage points to it from its largest sibling.
func (l *ledger) offerCapacity() {
	capacity := func(q *config.Queue) report.Setting { return l.p.Setting("", l.s.tree.Key(q, l.label, "capacity")) }
	own := capacity(l.conf)
	if text, isWeight := strings.CutSuffix(own.Value, "w"); isWeight {
		weight, _ := props.ParseFloat(text, 64)
		l.Offer(diagnosis.Property.Dial(own, weight, 10*max(weight, 1), 1, "w"))
		return
	}
	percent, isPercent := props.ParseFloat(own.Value, 64)
	var donor report.Setting
	most := 0.0
	for _, sibling := range l.conf.Parent.Children {
		if given, ok := props.ParseFloat(capacity(sibling).Value, 64); ok && sibling != l.conf && given > most {
			donor, most = capacity(sibling), given
		}
	}
	if isPercent && !l.conf.AutoCreated() {
		l.Offer(diagnosis.Lever{Steps: int(most-1) / diagnosis.PercentStep, At: func(step int) diagnosis.Change {
			points := step * diagnosis.PercentStep
			return diagnosis.Change{Edits: []diagnosis.Edit{
				diagnosis.Property.Set(own, textfmt.Number(percent+float64(points))), diagnosis.Property.Set(donor, textfmt.Number(most-float64(points))),
			}}
		}})
	}
}

// constraint covers an app that a placement constraint holds back, or that YARN refuses for having one.
func (l *ledger) constraint() {
	if !l.App.Live() {
		l.Offer(diagnosis.Switch(diagnosis.Property.Set(l.Cite(l.p.Setting("disabled", yarn.ConstraintHandlerKey)), "scheduler")))
		return
	}
	l.Stepf("%s could hold %s, and its constraint allows none of them", textfmt.Count(l.Why.Count, "node"), l.Format(l.Why.Need))
	l.OfferNodes(l.label)
	l.Offer(l.WithoutConstraint())
}
