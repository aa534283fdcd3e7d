package diagnose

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
	"github.com/fairground-sim/fairground/core/internal/yarn/fair"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// adviser looks for settings that YARN accepts, but that do not do what they seem to.
type adviser struct {
	*diagnose.Advice
	state *fair.Snapshot
	file  *config.Document
	// am is the size of a typical AM, after rounding.
	am resource.Vector
}

// Advise implements diagnose.Adviser.
func (s Scheduler) Advise(am *resource.Vector, advice *diagnose.Advice) []report.Allowance {
	state := s.Snapshot()
	settings := &state.Settings
	calc := yarn.Calculator{Dominant: true, Types: len(settings.Types)}
	a := &adviser{
		Advice: advice, state: state, file: config.Open(state.Allocations),
		am: calc.Normalize(am, &settings.MinAllocation, &settings.MaxAllocation, &state.Options.Increment),
	}
	allowances := a.reviewQueue(state.Root, state.Sim.Total, math.MaxInt32)
	a.reviewRootAppLimit()
	a.reviewPreemption()
	return allowances
}

// reviewQueue reviews q and its descendants, and returns what each may use. The queues above allow at most maximum and maxApps.
func (a *adviser) reviewQueue(q *queue, maximum resource.Vector, maxApps int) []report.Allowance {
	maximum, maxApps = resource.Min(maximum, q.Max), min(maxApps, q.Conf.MaxRunningApps)
	allowances := []report.Allowance{a.allowance(q, maximum, maxApps)}
	a.reviewPreemptionOf(q)
	// The queues were made in the order of a hash table, and are listed in the file's.
	children := slices.Clone(q.Children)
	slices.SortStableFunc(children, func(x, y *queue) int { return cmp.Compare(x.Conf.Source.Line, y.Conf.Source.Line) })
	for _, child := range children {
		allowances = append(allowances, a.reviewQueue(child, maximum, maxApps)...)
	}
	return allowances
}

// written finds a queue's element, or else the file's default for it. If neither is written, it gives the queue's own line.
func (a *adviser) written(q *queue, e element) (at scenario.Source, value string, found bool) {
	setting, found := a.file.Setting(q.Path, e.name, "")
	if !found && e.defaultName != "" {
		setting, found = a.file.Setting("", e.defaultName, "")
	}
	if !found {
		return q.Conf.Source, "", false
	}
	return scenario.Source{File: setting.File, Line: setting.Line}, setting.Value, true
}

// allowance is what a queue may use if it is the only active one. Its fair share is then its whole maximum.
func (a *adviser) allowance(q *queue, maximum resource.Vector, maxApps int) report.Allowance {
	types := a.state.Settings.Types
	row := report.Allowance{
		Path: q.Path, Leaf: q.IsLeaf,
		Guaranteed: types.Named(q.Conf.Min), SteadyFairShare: types.Named(q.SteadyFairShare), Max: types.Named(maximum),
	}
	if !q.IsLeaf || a.state.Sim.NodeCount == 0 {
		return row
	}
	fairShare := q.FairShare
	copy(fairShare[:q.Parent.Counted], maximum[:])
	row.OneUser, row.AMLimit, row.AMSize = row.Max, row.Max, types.Named(a.am)
	if config.LimitsAMs(q.Conf.MaxAMShare) {
		row.AMLimit = types.Named(q.AMLimitWith(fairShare))
	}
	calc := yarn.Calculator{Dominant: true, Types: len(types)}
	row.AMs = diagnose.HowMany(&a.am, maxApps, func(held resource.Vector) bool {
		return calc.Fits(new(resource.Sum(held, a.am)), &maximum) && q.AdmitsAMWith(fairShare, held, a.am)
	})
	row.OneUserAMs = min(row.AMs, int64(a.state.File.UserLimit("")))
	a.reviewLeaf(q, maximum, maxApps, row.AMs)
	return row
}

// reviewLeaf warns of a leaf that has no vcores, or in which fewer than two AMs fit.
func (a *adviser) reviewLeaf(q *queue, maximum resource.Vector, maxApps int, ams int64) {
	vcores, steady := a.state.Sim.Total[resource.VCores], q.SteadyFairShare
	switch {
	case maximum[resource.Memory] > 0 && maximum[resource.VCores] <= 0:
		at, _, _ := a.written(q, maxResources)
		a.Warnf(at, "zero-vcores", "the maximum of %s comes to 0 of the %d vcores, so it can run nothing", q.Path, vcores)
	case ams < min(2, int64(maxApps)) && maximum[resource.Memory] > 0:
		at, _, _ := a.written(q, maxAMShare)
		a.Warnf(at, "one-am",
			"%s can run %s with AMs of %s, even on an idle cluster, and the others stay ACCEPTED; raise maxAMShare or its maximum",
			q.Path, [...]string{"no app", "only one app at a time"}[ams], a.state.Settings.Types.Format(a.am))
	case q.Parent.Policy == config.DRF && steady[resource.Memory] > 0 && steady[resource.VCores] == 0:
		at, _, _ := a.written(q, weight)
		a.Warnf(at, "zero-vcores",
			"the steady share of %s comes to 0 of the %d vcores, so it is due none on a busy cluster", q.Path, vcores)
	}
}

// reviewRootAppLimit warns that queueMaxAppsDefault also applies to the root, and so to the whole cluster.
func (a *adviser) reviewRootAppLimit() {
	_, hasOwn := a.file.Setting(config.Root, maxRunningApps.name, "")
	if hasOwn || a.state.Root.Conf.MaxRunningApps == math.MaxInt32 {
		return
	}
	at, limit, _ := a.written(a.state.Root, maxRunningApps)
	a.Warnf(at, "root-app-limit",
		"<queueMaxAppsDefault> holds for the root too, so it caps the apps that the whole cluster runs at %s; "+
			`give <queue name="root"> a <maxRunningApps> of its own`, limit)
}

// reviewPreemptionOf warns of a queue's preemption setting that does nothing without another:
// a threshold with no timeout, or a timeout with no minResources.
func (a *adviser) reviewPreemptionOf(q *queue) {
	var hasTimeout, hasMinShare bool
	q.Walk(func(below *queue) {
		hasTimeout = hasTimeout || below.Preemption.FairShareTimeoutMs < config.NeverMs
		hasMinShare = hasMinShare || !below.Conf.Min.IsZero()
	})
	threshold, timeout := fairShareThreshold, minShareTimeout
	if q.Parent != nil {
		// The file's defaults are reviewed once, at the root.
		threshold.defaultName, timeout.defaultName = "", ""
	}
	at, text, found := a.written(q, threshold)
	if found && !hasTimeout {
		hint := ""
		number, _ := props.ParseFloat(text, 64)
		if number > 1 {
			hint = "; if " + text + " is a time in seconds, it belongs there and not in this threshold"
		}
		a.Warnf(at, "idle-preemption",
			"%s never preempts for its fair share, as it has no <fairSharePreemptionTimeout>%s", q.Path, hint)
	} else if found && q.Preemption.FairShareThreshold == 0 {
		a.Warnf(at, "idle-preemption", "%s never preempts for its fair share, as it cannot fall below a threshold of 0", q.Path)
	}
	at, _, found = a.written(q, timeout)
	if found && !hasMinShare {
		a.Warnf(at, "idle-preemption", "%s never preempts for its minimum share, as it has no <minResources>", q.Path)
	}
}

// reviewPreemption warns of the settings with which preemption is on, but never acts.
func (a *adviser) reviewPreemption() {
	options := a.state.Options
	if !options.Preemption {
		return
	}
	if options.UtilizationThreshold >= 1 {
		at := props.New(a.state.Properties, &finding.List{}).Source(config.UtilizationKey)
		a.Warnf(at, "idle-preemption", "nothing is ever preempted, as %s is a fraction, and use cannot be above %s",
			config.UtilizationKey, textfmt.Number(options.UtilizationThreshold))
	}
	if a.state.Root.Preemption.Protected {
		at, _, _ := a.written(a.state.Root, allowPreemptionFrom)
		a.Warnf(at, "idle-preemption",
			"nothing is ever preempted, as the root's <allowPreemptionFrom> is false, which protects every queue")
	}
}
