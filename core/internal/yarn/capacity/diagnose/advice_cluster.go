package diagnose

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
)

// reviewLabels finds nodes that no queue can use.
func (a *adviser) reviewLabels() {
	for partition, total := range a.sim.Partitions {
		if partition == 0 || total.IsZero() || !a.tree.Root.Quotas[partition].Max.IsZero() {
			continue
		}
		label := a.sim.Spec.Partitions[partition].Label
		a.Warnf(a.p.Source(config.Prefix+"root.queues"), "label-no-capacity",
			"no queue has capacity on label %s, so an app that asks for it never runs; "+
				"set accessible-node-labels.%[1]s.capacity for root and for the queues below it",
			label)
	}
}

// reviewCalculator warns that CPU is ignored, but only where the files show that it was meant to count.
func (a *adviser) reviewCalculator() {
	if a.calc.Dominant {
		return
	}
	const key = config.Prefix + "resource-calculator"
	const remedy = "the default calculator counts only memory; " +
		"set %s to org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
	for _, name := range a.p.Names() {
		if strings.HasPrefix(name, config.Prefix) && strings.HasSuffix(name, "capacity") &&
			strings.Contains(a.p.String(name, ""), "vcores") ||
			name == yarn.MinVCoresKey && a.p.Int(name, 1) > 1 {
			a.Warnf(a.p.Source(name), "cpu-ignored", "the vcores in %s limit nothing, as "+remedy, name, key)
			return
		}
	}
	cluster := &a.sim.Total
	for i := range a.sim.Spec.Apps {
		spec := &a.sim.Spec.Apps[i]
		for _, stage := range spec.Stages {
			size := a.normalize(&stage.Size)
			vcores := stage.Size[resource.VCores]
			vcoresPerMB := float64(vcores) / float64(size[resource.Memory])
			if vcores > 1 && vcoresPerMB > float64(cluster[resource.VCores])/float64(cluster[resource.Memory]) {
				a.Warnf(spec.Source, "cpu-ignored",
					"the tasks of %s ask for %d vcores each, and can be given more than the nodes have, as "+remedy,
					spec.Name, vcores, key)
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
	if !a.scheduler.Preempts() {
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
	key := own + "observe_only"
	if a.p.Bool(key, false) {
		never(key, key+" is true")
	}
	for _, key := range []string{own + "total_preemption_per_round", own + "natural_termination_factor"} {
		if a.p.Float64(key, 1) <= 0 {
			never(key, key+" is not above 0")
		}
	}
	cause := a.whyNoVictim()
	if cause != "" {
		never(monitorKey, cause)
	}
}

func (a *adviser) whyNoVictim() string {
	var anyPreemptable, canExceedGuarantee, hasIntraQueue, createsQueues bool
	a.tree.Root.Walk(func(q *config.Queue) {
		createsQueues = createsQueues || !q.Leaf && len(q.Children) == 0 || q.CreatesFlexibly()
		if !q.Leaf || q.NoPreemption {
			return
		}
		anyPreemptable, hasIntraQueue = true, hasIntraQueue || !q.NoIntraPreemption
		for i := range q.Quotas {
			quota := &q.Quotas[i]
			canExceedGuarantee = canExceedGuarantee || quota.AbsoluteMax > quota.AbsoluteCapacity ||
				quota.Max != quota.Min || a.sim.NodeCount == 0 && !quota.ConfiguredMin.IsZero()
		}
	})
	hasNonExclusive := slices.ContainsFunc(a.sim.Spec.Partitions, func(p workload.Partition) bool { return p.NonExclusive })
	switch {
	case createsQueues || hasIntraQueue || canExceedGuarantee || hasNonExclusive:
		return ""
	case anyPreemptable:
		return "no queue that may be preempted can go over its guarantee, and preemption within queues is off"
	}
	return "every leaf has disable_preemption, or inherits it"
}
