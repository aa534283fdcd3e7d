package capacity

import (
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/words"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/hierarchy"
	"github.com/fairground-sim/fairground/core/report"
)

const monitorKey = "yarn.resourcemanager.scheduler.monitor.enable"

// maximum works out the maximum of q, which is the app's leaf or an ancestor.
func (l *ledger) maximum(q *hierarchy.Queue) {
	if q == nil {
		return
	}
	const name = "maximum-capacity"
	quota, total := l.quota(q), l.s.sim.Partitions[l.Why.Partition]
	l.citePath(q, l.label, name)
	l.Stepf("the maximum of %s = %s of %s = %s", q.Path, words.Percent(quota.AbsoluteMax), l.Format(total), l.Format(quota.Max))
	l.Overflows("the maximum")
	// A maximum is a part of the parent's, so any on the way up may be the one to raise.
	for ; q.Parent != nil; q = q.Parent {
		setting := l.p.Setting("100", l.s.tree.Key(q, l.label, name))
		if percent, ok := props.ParseFloat(setting.Value, 64); ok && percent >= 0 {
			l.Offer(account.Property.Dial(setting, percent, 100, 1, ""))
		} else if strings.HasPrefix(setting.Value, "[") {
			l.Offer(l.amountsLever(setting, l.quota(q).Max, l.quota(q.Parent).Max))
		}
	}
	if l.label != "" && !l.p.Has(l.s.tree.Key(l.conf, l.label, "capacity")) {
		l.Offer(account.Switch(l.labelEdits()...))
	}
}

// amountsLever raises a setting in brackets by minimum allocations of memory, and the other resources in step.
func (l *ledger) amountsLever(setting report.Setting, from, to resource.Vector) account.Lever {
	step := l.s.minAllocation()[resource.Memory]
	steps := int((to[resource.Memory] - from[resource.Memory] + step - 1) / step)
	if to == from {
		return account.Lever{}
	}
	steps = max(steps, 1)
	return account.Lever{Steps: steps, At: func(n int) account.Change {
		var amounts []string
		for i, t := range l.s.sim.Plan.Types {
			amount := from[i] + (max(to[i]-from[i], 0)*int64(n)+int64(steps)-1)/int64(steps)
			if i == resource.Memory {
				amount = min(from[i]+int64(n)*step, to[i])
			}
			amounts = append(amounts, fmt.Sprintf("%s=%d", t.Name, amount))
		}
		return account.Change{Edits: []account.Edit{account.Property.Set(setting, "["+strings.Join(amounts, ",")+"]")}}
	}}
}

// competition covers an app that no limit stops, and for which others leave no room.
func (l *ledger) competition() {
	leaf, partition := l.s.queues[l.conf.Path], l.Why.Partition
	l.guarantee()
	l.Stepf("%s holds %s", l.conf.Path, l.Format(leaf.books.Books[partition].Used))
	var borrower *queue
	excess := func(q *queue) int64 { return q.books.Books[partition].Used[0] - l.quota(q.conf).Min[0] }
	l.s.root.walk(func(q *queue) {
		if q.conf.Leaf && q != leaf && excess(q) > 0 && (borrower == nil || excess(q) > excess(borrower)) {
			borrower = q
		}
	})
	if borrower != nil {
		l.Stepf("%s holds %s, against a guarantee of %s", borrower.conf.Path, l.Format(borrower.books.Books[partition].Used), l.Format(l.quota(borrower.conf).Min))
		l.reclaim(borrower.conf)
		l.offerCapacity()
	}
	if len(leaf.active) > 1 {
		if !l.conf.FairOrder {
			l.Offer(account.Switch(account.Property.Set(l.setting(l.conf, "ordering-policy", "fifo", false), "fair")))
		}
		if leaf.present.Len() > 1 {
			percent := l.setting(l.conf, "minimum-user-limit-percent", words.Number(l.conf.UserLimitPercent), true)
			l.Offer(account.Property.Dial(percent, float64(l.conf.UserLimitPercent), 5, -5, ""))
		}
	}
}

// reclaim offers the ways to take room back from a queue that has borrowed it, or to keep it from borrowing.
func (l *ledger) reclaim(borrower *hierarchy.Queue) {
	if monitor := l.Cite(l.p.Setting("false", monitorKey)); !l.s.monitor.Options.Enabled {
		l.Offer(account.Switch(account.Property.Set(monitor, "true")))
	} else if borrower.NoPreemption {
		l.citePath(borrower, "", "disable_preemption")
		l.Offer(account.Switch(account.Property.Set(l.p.Setting("true", l.s.tree.Key(borrower, "", "disable_preemption")), "false")))
	}
	setting := l.p.Setting("100", l.s.tree.Key(borrower, l.label, "maximum-capacity"))
	if percent, ok := props.ParseFloat(setting.Value, 64); ok {
		if percent < 0 {
			percent = 100
		}
		l.Offer(account.Property.Dial(setting, percent, max(100*float64(l.quota(borrower).Capacity), 1), -1, ""))
	}
}

// offerCapacity raises the leaf's weight, or moves percentage points to it from its largest sibling.
func (l *ledger) offerCapacity() {
	capacity := func(q *hierarchy.Queue) report.Setting { return l.p.Setting("0", l.s.tree.Key(q, l.label, "capacity")) }
	own := capacity(l.conf)
	if text, isWeight := strings.CutSuffix(own.Value, "w"); isWeight {
		weight, _ := props.ParseFloat(text, 64)
		l.Offer(account.Property.Dial(own, weight, 10*max(weight, 1), 1, "w"))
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
		l.Offer(account.Lever{Steps: int(most) - 1, At: func(points int) account.Change {
			return account.Change{Edits: []account.Edit{
				account.Property.Set(own, words.Number(percent+float64(points))), account.Property.Set(donor, words.Number(most-float64(points))),
			}}
		}})
	}
}

// constraint covers an app that a placement constraint holds back, or that YARN refuses for having one.
func (l *ledger) constraint() {
	if !l.App.Live() {
		l.Offer(account.Switch(account.Property.Set(l.Cite(l.p.Setting("disabled", yarn.ConstraintHandlerKey)), "scheduler")))
		return
	}
	l.Stepf("%s could hold %s, and its constraint allows none of them", words.Count(l.Why.Count, "node"), l.Format(l.Why.Need))
	l.OfferNodes(l.label)
}
