package fair

import (
	"strings"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/words"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/allocation"
)

// patientS is the longest preemption timeout that a fix proposes.
const patientS = 30

// competition covers an app that no limit stops, and for which others leave no room.
func (l *ledger) competition() {
	leaf, types := l.leaf, l.s.settings.Types
	l.fairShare()
	l.Stepf("%s holds %s", leaf.path, types.Format(leaf.used))
	var edits []account.Edit
	if preemption := l.Cite(l.p.Setting("false", prefix+"preemption")); !l.s.options.preempts {
		edits = append(edits, account.Property.Set(preemption, "true"))
	}
	if leaf.fairShareTimeoutMs > patientS*1000 {
		l.citePath(leaf, "fairSharePreemptionTimeout")
		edits = append(edits, account.Element.Set(l.setting(leaf, "fairSharePreemptionTimeout", "defaultFairSharePreemptionTimeout", "never"), words.Number(float64(patientS))))
	}
	l.Offer(account.Switch(edits...))
	if l.s.options.preempts {
		threshold := l.setting(leaf, "fairSharePreemptionThreshold", "defaultFairSharePreemptionThreshold", words.Number(leaf.fairShareThreshold))
		l.Offer(account.Element.Dial(threshold, float64(leaf.fairShareThreshold), 1, 0.05, ""))
	}
	l.offerWeight()
	l.offerCap()
	if leaf.policy == allocation.FIFO && leaf.conf.Declared && len(leaf.runnable) > 1 {
		l.Offer(account.Switch(account.Element.Set(l.setting(leaf, "schedulingPolicy", "", "fifo"), "fair")))
	}
	l.OfferNodes("")
}

// offerCap lowers the maximum of the declared queue that is furthest over its fair share, so that it leaves room.
func (l *ledger) offerCap() {
	var borrower *queue
	excess := func(q *queue) int64 { return q.used[resource.Memory] - q.share[resource.Memory] }
	l.s.root.walk(func(q *queue) {
		if q.conf.Declared && !strings.HasPrefix(l.leaf.path+".", q.path+".") && excess(q) > 0 && (borrower == nil || excess(q) > excess(borrower)) {
			borrower = q
		}
	})
	if borrower == nil {
		return
	}
	memory, cluster := l.s.settings.Types[resource.Memory], float64(l.s.sim.Cluster[resource.Memory])
	l.Stepf("%s holds %s, against a fair share of %s", borrower.path, memory.Format(borrower.used[resource.Memory]), memory.Format(borrower.share[resource.Memory]))
	setting, _ := l.file.Setting(borrower.path, "maxResources", "")
	percent := func(v resource.Vector) float64 { return min(100, 100*float64(v[resource.Memory])/cluster) }
	l.Offer(account.Element.Dial(setting, percent(borrower.max), max(percent(borrower.share), 1), -1, "%"))
}

func (l *ledger) victim() {
	if !l.s.options.preempts {
		return
	}
	preemption := l.Cite(l.p.Setting("false", prefix+"preemption"))
	l.fairShare()
	if q := l.declared(); q.parent != nil {
		l.Offer(account.Switch(account.Element.Set(l.setting(q, "allowPreemptionFrom", "", "true"), "false")))
	} else {
		l.Offer(account.Switch(account.Property.Set(preemption, "false")))
	}
	l.offerWeight()
	l.OfferNodes("")
}

func (l *ledger) locality() {
	keys := []string{"locality-delay-node-ms", "locality-delay-rack-ms"}
	if l.s.options.passIntervalMs == 0 {
		keys = []string{"locality.threshold.node", "locality.threshold.rack"}
		l.Stepf("%d offers passed up, against %d: the threshold × %d nodes", l.Why.Count, l.Why.CountLimit, l.s.sim.NodeCount)
	}
	var edits []account.Edit
	for _, key := range keys {
		edits = append(edits, account.Property.Set(l.Cite(l.p.Setting("-1", prefix+key)), "-1"))
	}
	l.Offer(account.Switch(edits...))
}

func (l *ledger) maxAllocation() {
	edits, asked := l.s.settings.AccountForSize(l.Case, l.s.sim, l.p), l.LargestAsk()
	q := l.leaf
	for q != nil && q.conf.MaxContainer == nil {
		q = q.parent
	}
	if q != nil && !asked.FitsIn(q.conf.MaxContainer) {
		allowed := resource.Min(*q.conf.MaxContainer, l.s.settings.MaxAllocation)
		l.Stepf("%s asked, against %s allowed in %s", l.s.settings.Types.Format(asked), l.s.settings.Types.Format(allowed), q.path)
		edits = append(edits, account.Element.Set(l.setting(q, "maxContainerAllocation", "", ""), l.spell(resource.Max(asked, allowed))))
	}
	l.Offer(account.Switch(edits...))
}

func (l *ledger) access() {
	const submit = "aclSubmitApps"
	l.citePath(l.leaf, submit)
	l.citePath(l.leaf, "aclAdministerApps")
	q := l.declared()
	setting, _ := l.file.Setting(q.path, submit, "")
	l.Offer(account.Switch(account.Element.Set(setting, yarn.WithUser(l.file.Text(q.path, submit), l.User.Name))))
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
