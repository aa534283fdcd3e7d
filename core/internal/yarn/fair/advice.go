package fair

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/diagnose"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// adviser looks for settings that YARN accepts, and that do not do what they seem to.
type adviser struct {
	*Scheduler
	*diagnose.Advice
	doc *config.Document
	am  resource.Vector
}

// Advise implements diagnose.Adviser.
func (s *Scheduler) Advise(am *resource.Vector, advice *diagnose.Advice) (allowances []report.Allowance) {
	size := yarn.Calculator{Dominant: true, Types: s.types}.Normalize(am, &s.settings.MinAllocation, &s.settings.MaxAllocation, &s.options.increment)
	a := &adviser{s, advice, config.Open(s.text), size}
	var visit func(q *queue, reach resource.Vector, slots int)
	visit = func(q *queue, reach resource.Vector, slots int) {
		reach, slots = resource.Min(reach, q.max), min(slots, q.slots.Limit)
		allowances = append(allowances, a.allowance(q, reach, slots))
		a.reviewTolerance(q)
		// The queues were made in the order of a hash table, and are listed in the file's.
		children := slices.Clone(q.children)
		slices.SortStableFunc(children, func(x, y *queue) int { return cmp.Compare(x.conf.Source.Line, y.conf.Source.Line) })
		for _, child := range children {
			visit(child, reach, slots)
		}
	}
	visit(s.root, s.sim.Total, math.MaxInt32)
	a.reviewRootSlots()
	a.reviewPreemption()
	return allowances
}

// written is where the first of a queue's element and the file's default for it stands, or else the queue.
func (a *adviser) written(q *queue, name, shared string) (at scenario.Source, value string, found bool) {
	setting, found := a.doc.Setting(q.path, name, "")
	if !found && shared != "" {
		setting, found = a.doc.Setting("", shared, "")
	}
	if !found {
		return q.conf.Source, "", false
	}
	return scenario.Source{File: setting.File, Line: setting.Line}, setting.Value, true
}

// allowance is for a queue that is the only active one, whose share is all that it can reach.
func (a *adviser) allowance(q *queue, reach resource.Vector, slots int) report.Allowance {
	types := a.settings.Types
	row := report.Allowance{Path: q.path, Leaf: q.isLeaf, Guaranteed: types.Named(q.conf.Min), SteadyFairShare: types.Named(q.steady), Max: types.Named(reach)}
	if !q.isLeaf || a.sim.NodeCount == 0 {
		return row
	}
	alone := *q
	copy(alone.share[:a.calculator(q.parent).Counted()], reach[:])
	row.OneUser, row.AMLimit, row.AMSize = row.Max, row.Max, types.Named(a.am)
	if q.limitsAMs() {
		row.AMLimit = types.Named(a.amLimit(&alone, &a.sim.Total))
	}
	row.AMs = diagnose.HowMany(&a.am, slots, func(held resource.Vector) bool {
		alone.amUsed = held
		return a.fits(new(resource.Sum(held, a.am)), &reach) && a.admitsAM(&alone, &a.am, new(resource.Diff(a.sim.Total, held)), nil)
	})
	row.OneUserAMs = min(row.AMs, int64(a.file.UserLimit("")))

	at, _, _ := a.written(q, "maxResources", "queueMaxResourcesDefault")
	switch vcores := a.sim.Total[resource.VCores]; {
	case reach[resource.Memory] > 0 && reach[resource.VCores] <= 0:
		a.Warnf(at, "zero-vcores", "the maximum of %s comes to 0 of the %d vcores, so it can run nothing", q.path, vcores)
	case row.AMs < min(2, int64(slots)) && reach[resource.Memory] > 0:
		at, _, _ = a.written(q, "maxAMShare", "queueMaxAMShareDefault")
		a.Warnf(at, "one-am", "%s can run %s with AMs of %s, even on an idle cluster, and the others stay ACCEPTED; raise maxAMShare or its maximum",
			q.path, [...]string{"no app", "only one app at a time"}[row.AMs], types.Format(a.am))
	case q.parent.policy == config.DRF && q.steady[resource.Memory] > 0 && q.steady[resource.VCores] == 0:
		at, _, _ = a.written(q, "weight", "")
		a.Warnf(at, "zero-vcores", "the steady share of %s comes to 0 of the %d vcores, so it is due none on a busy cluster", q.path, vcores)
	}
	return row
}

// reviewRootSlots covers the default that the root, being a queue, takes too.
func (a *adviser) reviewRootSlots() {
	if _, isOwn := a.doc.Setting(config.Root, "maxRunningApps", ""); isOwn || a.root.slots.Limit == math.MaxInt32 {
		return
	}
	at, limit, _ := a.written(a.root, "maxRunningApps", "queueMaxAppsDefault")
	a.Warnf(at, "root-app-limit", "<queueMaxAppsDefault> holds for the root too, so it caps the apps that the whole cluster runs at %s; "+
		`give <queue name="root"> a <maxRunningApps> of its own`, limit)
}

// reviewTolerance finds the half of a kind of preemption whose other half is missing.
func (a *adviser) reviewTolerance(q *queue) {
	var timed, guaranteed bool
	q.walk(func(below *queue) {
		timed, guaranteed = timed || below.fairShareTimeoutMs < longestWaitMs, guaranteed || !below.conf.Min.IsZero()
	})
	threshold, timeout := "", ""
	if q == a.root {
		threshold, timeout = "defaultFairSharePreemptionThreshold", "defaultMinSharePreemptionTimeout"
	}
	if at, text, found := a.written(q, "fairSharePreemptionThreshold", threshold); found && !timed {
		hint := ""
		if number, _ := props.ParseFloat(text, 64); number > 1 {
			hint = "; if " + text + " is a time in seconds, it belongs there and not in this threshold"
		}
		a.Warnf(at, "idle-preemption", "%s never preempts for its fair share, as it has no <fairSharePreemptionTimeout>%s", q.path, hint)
	} else if found && q.fairShareThreshold == 0 {
		a.Warnf(at, "idle-preemption", "%s never preempts for its fair share, as it cannot fall below a threshold of 0", q.path)
	}
	if at, _, found := a.written(q, "minSharePreemptionTimeout", timeout); found && !guaranteed {
		a.Warnf(at, "idle-preemption", "%s never preempts for its minimum share, as it has no <minResources>", q.path)
	}
}

func (a *adviser) reviewPreemption() {
	if !a.options.preempts {
		return
	}
	p := props.New(a.config, &finding.List{})
	if key := prefix + "preemption.cluster-utilization-threshold"; a.options.busyThreshold >= 1 {
		a.Warnf(p.Source(key), "idle-preemption", "nothing is ever preempted, as %s is a fraction, and use cannot be above %s", key, textfmt.Number(a.options.busyThreshold))
	}
	if a.root.protected {
		at, _, _ := a.written(a.root, "allowPreemptionFrom", "")
		a.Warnf(at, "idle-preemption", "nothing is ever preempted, as the root's <allowPreemptionFrom> is false, which protects every queue")
	}
}
