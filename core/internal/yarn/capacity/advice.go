package capacity

import (
	"math"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/diagnose"
	"github.com/fairground-sim/fairground/core/report"
)

// adviser looks for settings that YARN accepts, and that do not do what they seem to.
type adviser struct {
	*Scheduler
	*diagnose.Advice
	p  *props.Set
	am resource.Vector
}

// Advise implements diagnose.Adviser.
func (s *Scheduler) Advise(am *resource.Vector, advice *diagnose.Advice) (allowances []report.Allowance) {
	a := &adviser{s, advice, s.tree.Properties(), s.normalize(am, s.maxAllocation(nil))}
	s.root.walk(func(q *queue) {
		for partition, total := range s.sim.Partitions {
			if quota := &q.conf.Quotas[partition]; quota.Accessible && (partition == 0 || !total.IsZero() && !quota.Max.IsZero()) {
				allowances = append(allowances, a.allowance(q, partition))
			}
		}
	})
	a.reviewLabels()
	a.reviewCalculator()
	a.reviewPreemption()
	return allowances
}

func (a *adviser) allowance(q *queue, partition int) report.Allowance {
	quota, types := &q.conf.Quotas[partition], a.sim.Plan.Types
	row := report.Allowance{
		Path: q.conf.Path, Leaf: q.conf.Leaf, Label: a.sim.Plan.Partitions[partition].Label,
		Guaranteed: types.Named(quota.Min), Max: types.Named(quota.Max),
	}
	if !q.conf.Leaf {
		return row
	}
	counted := types[:a.calc.Counted()]
	_, _, ceiling := a.userLimitTerms(q, partition, false, false)
	oneUser, amLimit := resource.Min(a.calc.RoundUp(&ceiling, a.minAllocation()), quota.Max), q.lanes[partition].amLimit
	row.OneUser, row.AMLimit, row.AMSize = counted.Named(oneUser), counted.Named(amLimit), counted.Named(a.am)
	slots := math.MaxInt
	for above := q.conf; above != nil; above = above.Parent {
		slots = min(slots, above.MaxParallelApps)
	}
	userSlots := min(slots, q.conf.MaxUserApps, a.tree.UserMaxParallelApps(""))
	row.AMs = a.countAMs(min(slots, q.conf.MaxApps), &amLimit, &quota.Max)
	row.OneUserAMs = a.countAMs(userSlots, a.userAMLimit(q, &user{weight: 1}, partition), &quota.Max)
	if !q.conf.Stopped {
		a.reviewUserLimit(q.conf, row.Label, quota, oneUser)
		a.reviewVCores(q.conf, row.Label, partition)
		if userSlots > 1 && row.OneUserAMs == 1 {
			a.warnOfLoneAM(q.conf, &row)
		}
	}
	return row
}

// countAMs lets the first in whatever the limit, as YARN does.
func (a *adviser) countAMs(most int, limit, maximum *resource.Vector) int64 {
	charged := &app{terms: terms{amCharge: a.am}}
	return diagnose.HowMany(&a.am, most, func(held resource.Vector) bool {
		return a.fitsAM(charged, &held, maximum) && (held.IsZero() || a.fitsAM(charged, &held, limit))
	})
}

func onLabel(label string) string {
	if label == "" {
		return ""
	}
	return " on label " + label
}

// reviewUserLimit keeps quiet where neither setting is written, as nothing was then meant.
func (a *adviser) reviewUserLimit(q *config.Queue, label string, quota *config.Quota, oneUser resource.Vector) {
	const name = "user-limit-factor"
	at := a.p.Source(a.tree.Key(q, "", name), a.tree.Key(q, label, "maximum-capacity"), config.Prefix+name)
	guarantee, maximum := float64(quota.AbsoluteCapacity), float64(quota.AbsoluteMax)
	reach, most := textfmt.Percent(guarantee*float64(q.UserLimitFactor))+" of the nodes", textfmt.Percent(maximum)
	if memory := a.sim.Plan.Types[resource.Memory]; a.sim.NodeCount > 0 {
		guarantee, maximum = float64(quota.Min[resource.Memory]), float64(quota.Max[resource.Memory])
		reach, most = memory.Format(oneUser[resource.Memory]), memory.Format(quota.Max[resource.Memory])
	}
	const slack = 0.99
	if enough := maximum / guarantee; at.File != "" && q.UserLimitFactor != -1 && guarantee > 0 && float64(q.UserLimitFactor) < slack*enough {
		a.Warnf(at, "user-limit-factor", "a lone user of %s%s gets %s, though its maximum is %s, as user-limit-factor is %s; %s or -1 would let them reach it",
			q.Path, onLabel(label), reach, most, textfmt.Number(q.UserLimitFactor), textfmt.Number(math.Ceil(float64(10*enough)-0.01)/10))
	}
}

func (a *adviser) reviewVCores(q *config.Queue, label string, partition int) {
	quota, total := &q.Quotas[partition], a.sim.Partitions[partition][resource.VCores]
	if !a.calc.Dominant || total == 0 {
		return
	}
	if quota.Max[resource.Memory] > 0 && quota.Max[resource.VCores] == 0 {
		a.Warnf(a.p.Source(a.tree.Key(q, label, "maximum-capacity"), a.tree.Key(q, label, "capacity")), "zero-vcores",
			"the maximum of %s%s comes to 0 of the %d vcores, so it can run nothing", q.Path, onLabel(label), total)
	} else if quota.Min[resource.Memory] > 0 && quota.Min[resource.VCores] == 0 {
		a.Warnf(a.p.Source(a.tree.Key(q, label, "capacity")), "zero-vcores",
			"the guarantee of %s%s comes to 0 of the %d vcores, and its user and AM limits are worked out from that", q.Path, onLabel(label), total)
	}
}

func (a *adviser) warnOfLoneAM(q *config.Queue, row *report.Allowance) {
	const name = "maximum-am-resource-percent"
	who := row.Path + onLabel(row.Label)
	if row.AMs > 1 {
		who = "each user of " + who
	}
	a.Warnf(a.p.Source(a.tree.Key(q, row.Label, name), a.tree.Key(q, "", name), config.Prefix+name, a.tree.Key(q, row.Label, "capacity")), "one-am",
		"%s can run only one app at a time with AMs of %s, and the others stay ACCEPTED; raise %s", who, a.sim.Plan.Types[:a.calc.Counted()].Format(a.am), name)
}

// reviewLabels finds nodes that no queue can use.
func (a *adviser) reviewLabels() {
	for partition, total := range a.sim.Partitions {
		if partition == 0 || total.IsZero() || !a.root.conf.Quotas[partition].Max.IsZero() {
			continue
		}
		label := a.sim.Plan.Partitions[partition].Label
		a.Warnf(a.p.Source(config.Prefix+"root.queues"), "label-no-capacity",
			"no queue has capacity on label %s, so an app that asks for it never runs; set accessible-node-labels.%[1]s.capacity for root and for the queues below it", label)
	}
}

// reviewCalculator speaks up only where the files show that CPU was meant to count.
func (a *adviser) reviewCalculator() {
	if a.calc.Dominant {
		return
	}
	const key, cure = config.Prefix + "resource-calculator", "the default calculator counts only memory; set %s to org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
	for _, name := range a.p.Names() {
		if strings.HasPrefix(name, config.Prefix) && strings.HasSuffix(name, "capacity") && strings.Contains(a.p.String(name, ""), "vcores") ||
			name == yarn.MinVCoresKey && a.p.Int(name, 1) > 1 {
			a.Warnf(a.p.Source(name), "cpu-ignored", "the vcores in %s limit nothing, as "+cure, name, key)
			return
		}
	}
	cluster := &a.sim.Total
	for i := range a.sim.Plan.Apps {
		spec := &a.sim.Plan.Apps[i]
		for _, stage := range spec.Stages {
			size := a.normalize(&stage.Size, a.maxAllocation(nil))
			if vcores := stage.Size[resource.VCores]; vcores > 1 && float64(vcores)/float64(size[resource.Memory]) > float64(cluster[resource.VCores])/float64(cluster[resource.Memory]) {
				a.Warnf(spec.Source, "cpu-ignored", "the tasks of %s ask for %d vcores each, and can be given more than the nodes have, as "+cure, spec.Name, vcores, key)
				return
			}
		}
	}
}

func (a *adviser) reviewPreemption() {
	const own, policies = preemptionPrefix, policiesKey
	never := func(key, cause string) {
		a.Warnf(a.p.Source(key), "idle-preemption", "nothing is ever preempted, as %s", cause)
	}
	if !a.monitor.Options.Enabled {
		for _, name := range a.p.Names() {
			tunes := strings.HasPrefix(name, own) || strings.HasSuffix(name, ".disable_preemption") && !a.p.Bool(name, false)
			if tunes && !a.p.Has(monitorKey) {
				never(name, monitorKey+" is not set in these files, and is false by default")
				return
			} else if tunes && a.p.Bool(monitorKey, false) {
				never(policies, policies+" leaves out ProportionalCapacityPreemptionPolicy")
				return
			}
		}
		return
	}
	if key := own + "observe_only"; a.p.Bool(key, false) {
		never(key, key+" is true")
	}
	for _, key := range []string{own + "total_preemption_per_round", own + "natural_termination_factor"} {
		if a.p.Float64(key, 1) <= 0 {
			never(key, key+" is not above 0")
		}
	}
	if cause := a.whyNoVictim(); cause != "" {
		never(monitorKey, cause)
	}
}

func (a *adviser) whyNoVictim() string {
	var open, elastic, within, grows bool
	a.root.walk(func(q *queue) {
		grows = grows || !q.conf.Leaf && len(q.children) == 0 || q.conf.CreatesFlexibly()
		if !q.conf.Leaf || q.conf.NoPreemption {
			return
		}
		open, within = true, within || !q.conf.NoIntraPreemption
		for i := range q.conf.Quotas {
			quota := &q.conf.Quotas[i]
			elastic = elastic || quota.AbsoluteMax > quota.AbsoluteCapacity || quota.Max != quota.Min || a.sim.NodeCount == 0 && !quota.ConfiguredMin.IsZero()
		}
	})
	switch {
	case grows || within || elastic || len(a.lenders) > 0:
		return ""
	case open:
		return "no queue that may be preempted can go over its guarantee, and preemption within queues is off"
	}
	return "every leaf has disable_preemption, or inherits it"
}
