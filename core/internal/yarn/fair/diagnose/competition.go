package diagnose

import (
	"cmp"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
)

// competition diagnoses an app that no limit stops, but for which other apps leave no room.
func (d *diagnoser) competition() {
	if d.state.Sim.NodeCount > 0 {
		d.competitionUnder(d.state.Root)
	}
	d.OfferNodes("")
}

// competitionUnder looks at the other apps that use the room of top, which is the app's leaf or a queue above it.
func (d *diagnoser) competitionUnder(top *queue) {
	leaf := d.leaf
	if !d.App.Live() || top.Used == d.App.Used {
		return
	}
	if top == leaf {
		d.whyNoPreemption(leaf)
	} else {
		d.competitionOfQueues(top)
	}
	if leaf.Policy == config.FIFO && leaf.Conf.Declared && leaf.RunningApps > 1 {
		d.Offer(diagnosis.OneStep(diagnosis.Element.Set(d.citeElement(leaf, schedulingPolicy, "fifo"), "fair")))
	}
}

func (d *diagnoser) competitionOfQueues(top *queue) {
	d.showFairShare()
	d.Stepf("%s holds %s", d.leaf.Path, d.formatAll(d.leaf.Used))
	rival := d.furthestOverShare(top, func(q *queue) bool { return q.IsLeaf })
	if rival != nil {
		d.Stepf("%s holds %s, against a fair share of %s", rival.Path, d.formatMemory(rival.Used), d.formatMemory(rival.FairShare))
	}
	d.whyNoPreemption(cmp.Or(rival, d.leaf))
	d.offerHigherWeight()
	declaredRival := d.furthestOverShare(top, func(q *queue) bool { return q.Conf.Declared })
	if declaredRival != nil {
		d.offerLowerMax(declaredRival)
	}
}

// furthestOverShare returns the eligible queue under top that is furthest over its fair share of memory, or nil if none is.
// It leaves out the app's leaf and the queues above it.
func (d *diagnoser) furthestOverShare(top *queue, isEligible func(*queue) bool) (furthest *queue) {
	var most int64
	top.Walk(func(q *queue) {
		excess := q.Used[resource.Memory] - q.FairShare[resource.Memory]
		if excess > most && isEligible(q) && !strings.HasPrefix(d.leaf.Path+".", q.Path+".") {
			furthest, most = q, excess
		}
	})
	return furthest
}

// showFairShare adds the step that says how the leaf got its fair share.
func (d *diagnoser) showFairShare() {
	leaf, parent := d.leaf, d.leaf.Parent
	d.citeFromRoot(leaf, weight)
	d.citeFromRoot(leaf, minResources)
	if parent == nil {
		return
	}
	var activeWeights float32
	for _, sibling := range parent.Children {
		if sibling.RunningApps > 0 {
			activeWeights += sibling.Conf.Weight
		}
	}
	d.Stepf("the fair share of %s = %s. That is its part of the %s of %s, "+
		"by its weight of %s in the active queues' %s, and within each queue's minimum and maximum",
		leaf.Path, d.formatShare(parent, leaf.FairShare), d.formatShare(parent, parent.FairShare), parent.Path,
		textfmt.Number(leaf.Conf.Weight), textfmt.Number(activeWeights))
}

// offerHigherWeight raises the weight of the nearest queue, from the leaf up, that is declared and has siblings.
func (d *diagnoser) offerHigherWeight() {
	for q := d.leaf; q.Parent != nil; q = q.Parent {
		if q.Conf.Declared && len(q.Parent.Children) > 1 {
			from := float64(q.Conf.Weight)
			setting, _ := d.file.Setting(q.Path, weight.name, textfmt.Number(from))
			d.Offer(diagnosis.Element.Range(setting, from, 20*max(from, 1), 1, ""))
			return
		}
	}
}

// offerLowerMax lowers the maximum of another queue toward its fair share, so that it leaves room.
func (d *diagnoser) offerLowerMax(q *queue) {
	total := float64(d.state.Sim.Total[resource.Memory])
	percent := func(v resource.Vector) float64 { return min(100, 100*float64(v[resource.Memory])/total) }
	setting, _ := d.file.Setting(q.Path, maxResources.name, "")
	d.Offer(diagnosis.Element.LowerPercent(setting, percent(q.Max), percent(q.FairShare), "%"))
}
