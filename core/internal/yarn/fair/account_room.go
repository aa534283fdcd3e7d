package fair

import (
	"cmp"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
)

// competition covers an app that no limit stops, and for which others leave no room.
func (l *ledger) competition() {
	if l.s.sim.NodeCount > 0 {
		l.competitionBelow(l.s.root)
	}
	l.OfferNodes("")
}

// competitionBelow covers the other apps that hold the room of top, which is the app's leaf or a queue above it.
func (l *ledger) competitionBelow(top *queue) {
	leaf := l.leaf
	if !l.App.Live() || top.used == l.App.Used {
		return
	}
	var holder *queue
	if top != leaf {
		l.fairShare()
		l.Stepf("%s holds %s", leaf.path, l.s.settings.Types.Format(leaf.used))
		holder = l.furthestOverShare(top, func(q *queue) bool { return q.isLeaf })
	}
	if holder != nil {
		memory := l.s.settings.Types[resource.Memory]
		l.Stepf("%s holds %s, against a fair share of %s", holder.path, memory.Format(holder.used[resource.Memory]), memory.Format(holder.share[resource.Memory]))
	}
	l.preempt(cmp.Or(holder, leaf))
	if top != leaf {
		l.offerWeight()
		l.offerCap(l.furthestOverShare(top, func(q *queue) bool { return q.conf.Declared }))
	}
	if leaf.policy == config.FIFO && leaf.conf.Declared && len(leaf.runnable) > 1 {
		l.Offer(diagnosis.Switch(diagnosis.Element.Set(l.setting(leaf, "schedulingPolicy", "", "fifo"), "fair")))
	}
}

// furthestOverShare looks below top, and leaves out the app's leaf and the queues above it. It returns nil if none is over.
func (l *ledger) furthestOverShare(top *queue, counts func(*queue) bool) (furthest *queue) {
	var most int64
	top.walk(func(q *queue) {
		excess := q.used[resource.Memory] - q.share[resource.Memory]
		if excess > most && counts(q) && !strings.HasPrefix(l.leaf.path+".", q.path+".") {
			furthest, most = q, excess
		}
	})
	return furthest
}

// offerCap lowers the maximum of a queue, unless that is nil, so that it leaves room.
func (l *ledger) offerCap(q *queue) {
	if q == nil {
		return
	}
	cluster := float64(l.s.sim.Total[resource.Memory])
	percent := func(v resource.Vector) float64 { return min(100, 100*float64(v[resource.Memory])/cluster) }
	setting, _ := l.file.Setting(q.path, "maxResources", "")
	l.Offer(diagnosis.Element.LowerPercent(setting, percent(q.max), percent(q.share), "%"))
}

func (l *ledger) locality() {
	keys := []string{"locality-delay-node-ms", "locality-delay-rack-ms"}
	if l.s.options.passIntervalMs == 0 {
		keys = []string{"locality.threshold.node", "locality.threshold.rack"}
		l.Stepf("%d offers passed up, against %d: the threshold × %d nodes", l.Why.Count, l.Why.CountLimit, l.s.sim.NodeCount)
	}
	var edits []diagnosis.Edit
	for _, key := range keys {
		edits = append(edits, diagnosis.Property.Set(l.Cite(l.p.Setting("-1", prefix+key)), "-1"))
	}
	l.Offer(diagnosis.Switch(edits...))
}

func (l *ledger) maxAllocation() {
	edits, asked := l.s.settings.AccountForSize(l.Case, l.s.sim, l.p), l.LargestAsk()
	allowed := l.s.settings.ClusterMaxAllocation(l.s.sim)
	q := l.leaf
	for q != nil && q.conf.MaxContainer == nil {
		q = q.parent
	}
	if q != nil && !asked.FitsIn(q.conf.MaxContainer) {
		allowed = resource.Min(*q.conf.MaxContainer, allowed)
		l.Stepf("%s asked, against %s allowed in %s", l.s.settings.Types.Format(asked), l.s.settings.Types.Format(allowed), q.path)
		edits = append(edits, diagnosis.Element.Set(l.setting(q, "maxContainerAllocation", "", ""), l.spell(resource.Max(yarn.RoundSize(asked), *q.conf.MaxContainer))))
	}
	l.Offer(diagnosis.Switch(edits...))
	l.OfferWithin(allowed)
}

func (l *ledger) access() {
	const submit = "aclSubmitApps"
	yarn.AccountForReservationACLs(l.Case, l.p)
	l.citePath(l.leaf, submit)
	l.citePath(l.leaf, "aclAdministerApps")
	q := l.declared()
	setting, _ := l.file.Setting(q.path, submit, "")
	l.Offer(diagnosis.Switch(diagnosis.Element.Set(setting, yarn.WithUser(l.file.Text(q.path, submit), l.User.Name))))
}

func (l *ledger) placement() {
	if rules, found := l.file.Setting("", "queuePlacementPolicy", ""); found {
		l.Cite(rules)
	} else {
		l.Cite(l.p.Setting("true", prefix+"allow-undeclared-pools"))
		l.Cite(l.p.Setting("true", prefix+"user-as-default-queue"))
	}
	l.OfferQueue(l.s.UsableLeaves())
}

// declared is the leaf or the nearest queue above it that has an element to edit.
func (l *ledger) declared() *queue {
	q := l.leaf
	for q.parent != nil && !q.conf.Declared {
		q = q.parent
	}
	return q
}
