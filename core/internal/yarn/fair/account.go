package fair

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/diagnose"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/report"
)

// ledger works out one refusal. The figures are the Refusal's and the queues'
// own; the ledger adds where they come from.
type ledger struct {
	*diagnose.Case
	s    *Scheduler
	p    *props.Set
	file *config.Document
	// leaf is the app's queue or, if that does not exist, the nearest above it.
	leaf *queue
}

// Account implements diagnose.Accountant.
func (s *Scheduler) Account(c *diagnose.Case) {
	l := &ledger{Case: c, s: s, p: props.New(s.config, &finding.List{}), file: config.Open(s.text)}
	c.MinAllocation = s.settings.MinAllocation
	path := c.Queue
	if c.App.State == report.Rejected {
		path, _ = s.place(cmp.Or(path, config.DefaultQueue), c.User)
	}
	for path != "" && s.queues[path] == nil {
		path = config.ParentOf(path)
	}
	l.leaf = cmp.Or(s.queues[path], s.root)

	switch c.Why.Code {
	case report.QueueAMLimit:
		l.amShare()
	case report.MaxRunningApps:
		l.runningApps()
	case report.QueueMax:
		l.maximum(cmp.Or(s.queues[c.Why.Queue], l.leaf))
	case report.ClusterFull:
		l.Overflows("the nodes' total")
		l.competition()
	case report.NoNodeFits:
		l.Fragments()
		l.competition()
	case report.LocalityDelay:
		l.locality()
	case report.Preempted, report.AMLost:
		l.victim()
	case report.AboveMaxAllocation:
		l.maxAllocation()
	case report.ACL:
		l.access()
	case report.UnknownQueue, report.PlacementRule:
		l.placement()
	case report.Lifetime:
		yarn.AccountForLifetime(c)
	case report.Label:
		l.Offer(l.WithoutLabel())
	}
	if c.App.Live() && c.Why.Counted > 0 && c.Why.Code != report.LocalityDelay {
		l.OfferRoomierQueue(s.UsableLeaves())
	}
}

// setting cites a queue's element, or else the file's default for it. It returns the one to
// edit: the queue's own if it is declared, so that the change reaches that queue alone.
func (l *ledger) setting(q *queue, name, shared, fallback string) report.Setting {
	own, isOwn := l.file.Setting(q.path, name, fallback)
	general, isGeneral := l.file.Setting("", shared, fallback)
	switch {
	case isOwn || shared == "" || q.conf.Declared && !isGeneral:
		return l.Cite(own)
	case !q.conf.Declared:
		return l.Cite(general)
	}
	own.Value = l.Cite(general).Value
	return own
}

// citePath cites an element wherever it is written, from the root down to q.
func (l *ledger) citePath(q *queue, name string) {
	if q == nil {
		return
	}
	l.citePath(q.parent, name)
	if setting, found := l.file.Setting(q.path, name, ""); found {
		l.Cite(setting)
	}
}

func (l *ledger) fairShare() {
	leaf := l.leaf
	l.citePath(leaf, "weight")
	l.citePath(leaf, "minResources")
	if leaf.parent == nil {
		return
	}
	var weights float32
	for _, sibling := range leaf.parent.children {
		if sibling.slots.Running > 0 {
			weights += sibling.conf.Weight
		}
	}
	counted := l.s.settings.Types[:l.s.calculator(leaf.parent).Counted()]
	l.Stepf("the fair share of %s = %s. That is its part of the %s of %s, by its weight of %s in the active queues' %s, and within each queue's minimum and maximum",
		leaf.path, counted.Format(leaf.share), counted.Format(leaf.parent.share), leaf.parent.path, textfmt.Number(leaf.conf.Weight), textfmt.Number(weights))
}

// offerWeight raises the weight of the leaf or, if it is not declared, of the nearest queue above it that is.
func (l *ledger) offerWeight() {
	for q := l.leaf; q.parent != nil; q = q.parent {
		if weight := float64(q.conf.Weight); q.conf.Declared && len(q.parent.children) > 1 {
			setting, _ := l.file.Setting(q.path, "weight", textfmt.Number(weight))
			l.Offer(diagnosis.Element.Dial(setting, weight, 20*max(weight, 1), 1, ""))
			return
		}
	}
}

func (l *ledger) amShare() {
	share := float64(l.leaf.conf.MaxAMShare)
	setting := l.setting(l.leaf, "maxAMShare", "queueMaxAMShareDefault", textfmt.Number(share))
	l.Offer(diagnosis.Element.RaiseFraction(setting, max(share, 0)))
	// Even all of a small fair share may be too little. This lifts the limit.
	l.Offer(diagnosis.Switch(diagnosis.Element.Set(setting, "-1")))
	l.fairShare()
	l.Stepf("the AM limit = %s × the fair share or, in a resource of which it has no share, × what is free up to its maximum = %s", textfmt.Number(share), l.Format(l.Why.Limit))
	l.Overflows("the AM limit")
	if l.leaf.max != resource.Max(l.leaf.max, l.s.sim.Total) {
		l.offerMaximum(l.leaf)
	}
	l.offerWeight()
	l.OfferNodes("")
}

func (l *ledger) runningApps() {
	const name = "maxRunningApps"
	limit := strconv.FormatInt(l.Why.CountLimit, 10)
	if l.Why.Text != "" {
		l.citePath(l.leaf, name)
		l.offerAllSlots()
		return
	} else if q := l.s.queues[l.Why.Queue]; q != nil {
		yarn.AccountForSlots(l.Case, l.s.sim, diagnosis.Element, l.setting(q, name, "queueMaxAppsDefault", limit))
		return
	}
	own, isOwn := l.file.Setting(config.UserOwner(l.User.Name), name, limit)
	if general, _ := l.file.Setting("", "userMaxAppsDefault", limit); isOwn {
		l.Cite(own)
	} else {
		l.Cite(general)
	}
	yarn.AccountForSlots(l.Case, l.s.sim, diagnosis.Element, own)
}

// offerAllSlots raises every limit on running apps that could have held the app back.
func (l *ledger) offerAllSlots() {
	for _, key := range [][2]string{{config.UserOwner(l.User.Name), "maxRunningApps"}, {"", "userMaxAppsDefault"}, {"", "queueMaxAppsDefault"}} {
		if setting, found := l.file.Setting(key[0], key[1], ""); found {
			l.Cite(setting)
		}
	}
	var levers []diagnosis.Lever
	for _, setting := range l.Settings {
		limit, _ := props.ParseFloat(setting.Value, 64)
		levers = append(levers, diagnosis.Element.Dial(setting, limit, float64(len(l.s.sim.Apps)), 1, ""))
	}
	l.Offer(levers...)
}

func (l *ledger) maximum(q *queue) {
	l.Stepf("the maximum of %s = %s", q.path, l.s.settings.Types.Format(resource.Min(q.max, l.s.sim.Total)))
	l.Overflows("the maximum")
	l.offerMaximum(q)
	l.competitionBelow(q)
	if cluster := l.s.sim.Total; q.cap.On(&cluster) != q.cap.On(new(resource.Sum(cluster, cluster))) {
		l.OfferNodes("")
	}
}

// offerMaximum raises a maximum by twentieths of the cluster, in the form in which it was written.
func (l *ledger) offerMaximum(q *queue) {
	var setting report.Setting
	if q.parent != nil && q.cap == q.parent.conf.MaxChild {
		setting = l.setting(q.parent, "maxChildResources", "", "")
	} else {
		setting = l.setting(q, "maxResources", "queueMaxResourcesDefault", "")
	}
	types, cluster := l.s.settings.Types, l.s.sim.Total
	from := resource.Min(q.max, cluster)
	percent := int64(100)
	for i := range types {
		if cluster[i] > 0 {
			percent = min(percent, 100*from[i]/cluster[i])
		}
	}
	if strings.Count(setting.Value, "%") == 1 && !strings.Contains(setting.Value, "=") {
		l.Offer(diagnosis.Element.Dial(setting, float64(percent), 100, diagnosis.PercentStep, "%"))
		return
	}
	percent -= percent % diagnosis.PercentStep
	l.Offer(diagnosis.Lever{Steps: int(100-percent) / diagnosis.PercentStep, At: func(step int) diagnosis.Change {
		var to resource.Vector
		for i := range types {
			to[i] = (cluster[i]*(percent+int64(step)*diagnosis.PercentStep) + 99) / 100
		}
		to = yarn.Calculator{Dominant: true, Types: l.s.types}.RoundUp(&to, new(resource.Max(l.s.options.increment, resource.Vector{1, 1, 1, 1, 1, 1, 1, 1})))
		return diagnosis.Change{Edits: []diagnosis.Edit{diagnosis.Element.Set(setting, l.spell(resource.Max(to, from)))}}
	}})
}

// spell writes an amount as an allocation file does.
func (l *ledger) spell(amount resource.Vector) string {
	types := l.s.settings.Types
	if len(types) == len(resource.Standard()) {
		return fmt.Sprintf("%d mb, %d vcores", amount[resource.Memory], amount[resource.VCores])
	}
	pairs := []string{fmt.Sprintf("memory-mb=%d", amount[resource.Memory])}
	for i := resource.VCores; i < len(types); i++ {
		pairs = append(pairs, fmt.Sprintf("%s=%d", types[i].Name, amount[i]))
	}
	return strings.Join(pairs, ", ")
}
