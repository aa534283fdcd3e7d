package capacity

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
)

// The settings of ProportionalCapacityPreemptionPolicy.
const (
	monitorKey       = "yarn.resourcemanager.scheduler.monitor.enable"
	policiesKey      = "yarn.resourcemanager.scheduler.monitor.policies"
	preemptionPolicy = "org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy"
	preemptionPrefix = "yarn.resourcemanager.monitor.capacity.preemption."
	intraPrefix      = preemptionPrefix + "intra-queue-preemption."
	balancePrefix    = preemptionPrefix + "preemption-to-balance-queue-after-satisfied."
	ignoredOverKey   = preemptionPrefix + "max_ignored_over_capacity"
	perRoundKey      = preemptionPrefix + "total_preemption_per_round"
	intervalKey      = preemptionPrefix + "monitoring_interval"
	killWaitKey      = preemptionPrefix + "max_wait_before_kill"

	defaultIgnoredOver, defaultPerRound  = 0.1, 0.1
	defaultKillWaitMs, defaultIntervalMs = 15_000, 3000
)

// preemptBetweenQueues says what keeps preemption from taking room back from a
// queue that is over its guarantee, and offers to change that.
func (l *ledger) preemptBetweenQueues(leaf, borrower *queue) {
	partition := l.Why.Partition
	obstacles := l.preemptionObstacles(borrower)

	ignored := l.p.Float64(ignoredOverKey, defaultIgnoredOver)
	noDeadZone := yarn.Turn(l.p, ignoredOverKey, defaultIgnoredOver, 0, -diagnosis.FractionStep)
	deadZone := yarn.Scale(&l.quota(borrower.conf).Min, 1+ignored)
	if l.s.compare(&borrower.books.Usage[partition].Used, &deadZone) <= 0 {
		l.Cite(l.p.Setting(textfmt.Number(ignored), ignoredOverKey))
		l.Stepf("preemption leaves %s alone up to its guarantee × (1 + max_ignored_over_capacity %s) = %s", borrower.conf.Path, textfmt.Number(ignored), l.Format(deadZone))
		obstacles = append(obstacles, noDeadZone)
	}
	balance := l.balanceLever()
	if l.s.compare(&leaf.books.Usage[partition].Used, &l.quota(leaf.conf).Min) >= 0 && balance.Steps > 0 {
		l.Stepf("%s is not under its guarantee, so preemption takes nothing for it from other queues", leaf.conf.Path)
		obstacles = append(obstacles, balance)
	}
	l.offerPreemption(obstacles,
		yarn.Flip(l.p, preemptionPrefix+"select_based_on_reserved_containers", false, true),
		yarn.Turn(l.p, preemptionPrefix+"natural_termination_factor", 0.2, 1, 0.1),
		noDeadZone,
		yarn.Flip(l.p, preemptionPrefix+"conservative-drf", false, false),
		yarn.Flip(l.p, preemptionPrefix+"additional_res_balance_based_on_reserved_containers", false, true),
		l.priorityLever(),
		balance,
	)
}

// preemptWithinQueue is for an app whose own leaf holds the room, in apps of other users or of lower priority.
func (l *ledger) preemptWithinQueue(leaf *queue) {
	own := l.s.apps[l.App.Index]
	mayYield := func(other *app) bool {
		return len(other.Containers) > 1 && (other.Spec.User != own.Spec.User || other.priority < own.priority)
	}
	if !slices.ContainsFunc(leaf.active, mayYield) {
		return
	}
	obstacles := l.preemptionObstacles(leaf)
	if key := intraPrefix + "enabled"; !l.p.Bool(key, false) {
		l.Stepf("the apps of %s do not preempt each other, as intra-queue-preemption.enabled is %s", leaf.conf.Path, yarn.State(l.Cite(l.p.Setting("false", key))))
		obstacles = append(obstacles, yarn.Flip(l.p, key, false, true))
	}
	obstacles = append(obstacles, l.unprotect(leaf.conf, "intra-queue-preemption.disable_preemption"))
	percent := l.p.Setting(textfmt.Number(leaf.conf.UserLimitPercent), l.s.tree.Key(leaf.conf, "", "minimum-user-limit-percent"))
	order := l.p.Setting("userlimit_first", intraPrefix+"preemption-order-policy")
	l.offerPreemption(obstacles,
		diagnosis.Property.LowerPercent(percent, float64(leaf.conf.UserLimitPercent), 0, ""),
		diagnosis.Switch(diagnosis.Property.Set(order, "priority_first")),
		yarn.Turn(l.p, intraPrefix+"max-allowable-limit", 0.2, 1, 0.1),
		yarn.Turn(l.p, intraPrefix+"minimum-threshold", 0.5, 0, -0.1),
		yarn.Flip(l.p, intraPrefix+"conservative-drf", true, false),
	)
}

// offerPreemption offers to remove the known obstacles and, if that is not enough, to tune preemption as well.
func (l *ledger) offerPreemption(obstacles []diagnosis.Lever, tuning ...diagnosis.Lever) {
	tuning = append(tuning,
		yarn.Turn(l.p, perRoundKey, defaultPerRound, 1, 0.1),
		yarn.Flip(l.p, config.Prefix+"lazy-preemption-enabled", false, false),
		yarn.Turn(l.p, killWaitKey, defaultKillWaitMs, 5000, -5000),
	)
	l.OfferWithFallback(obstacles, tuning)
}

// preemptionObstacles says why nothing is ever taken from the holder, and returns the levers that would change that.
func (l *ledger) preemptionObstacles(holder *queue) (levers []diagnosis.Lever) {
	if monitor := l.Cite(l.p.Setting("false", monitorKey)); !l.p.Bool(monitorKey, false) {
		l.Stepf("preemption is off, as %s is %s", monitorKey, yarn.State(monitor))
		levers = append(levers, yarn.Flip(l.p, monitorKey, false, true))
	}
	if policies := l.p.Setting("", policiesKey); l.p.Has(policiesKey) && !strings.Contains(policies.Value, preemptionPolicy) {
		l.Stepf("preemption is off, as %s leaves out ProportionalCapacityPreemptionPolicy", l.Cite(policies).Name)
		levers = append(levers, diagnosis.Switch(diagnosis.Property.Set(policies, strings.TrimPrefix(policies.Value+","+preemptionPolicy, ","))))
	}
	if key := preemptionPrefix + "observe_only"; l.p.Bool(key, false) {
		l.citeWritten(key)
		l.Stepf("preemption kills nothing, as observe_only is true")
		levers = append(levers, yarn.Flip(l.p, key, false, false))
	}
	levers = append(levers, l.unprotect(holder.conf, "disable_preemption"))
	levers = append(levers,
		yarn.ShortenDelay(l.Case, l.p, killWaitKey, defaultKillWaitMs, "waits %s before it kills"),
		yarn.ShortenDelay(l.Case, l.p, intervalKey, defaultIntervalMs, "looks for victims only every %s"),
	)

	perRound := l.p.Float64(perRoundKey, defaultPerRound)
	budget := yarn.Scale(&l.s.sim.Total, perRound)
	if holdsTasks, fits := l.holdsTaskWithin(holder, &budget); holdsTasks && !fits {
		l.Cite(l.p.Setting(textfmt.Number(perRound), perRoundKey))
		l.Stepf("one round of preemption may take total_preemption_per_round %s × the cluster = %s, which is less than any task of %s",
			textfmt.Number(perRound), l.Format(budget), holder.conf.Path)
		levers = append(levers, yarn.Turn(l.p, perRoundKey, defaultPerRound, 1, 0.1))
	}
	return levers
}

// holdsTaskWithin reports whether a leaf runs tasks on the partition, and whether one of them fits in the budget.
func (l *ledger) holdsTaskWithin(leaf *queue, budget *resource.Vector) (holdsTasks, fits bool) {
	for _, a := range leaf.active {
		for _, c := range a.Containers {
			if c.Ask.IsAM() || c.Node.Partition != l.Why.Partition {
				continue
			}
			if l.s.calc.Fits(c.Size, budget) {
				return true, true
			}
			holdsTasks = true
		}
	}
	return holdsTasks, false
}

// unprotect has a step only if the leaf has, or inherits, a switch that protects it from preemption.
func (l *ledger) unprotect(leaf *config.Queue, name string) diagnosis.Lever {
	for q := leaf; q != nil; q = q.Parent {
		key := l.s.tree.Key(q, "", name)
		if !l.p.Has(key) {
			continue
		}
		if !l.p.Bool(key, false) {
			break
		}
		l.Stepf("preemption spares %s, as %s is true for %s", leaf.Path, name, q.Path)
		return diagnosis.Switch(diagnosis.Property.Set(l.own(l.Cite(l.p.Setting("", key)), l.s.tree.Key(leaf, "", name)), "false"))
	}
	return diagnosis.Lever{}
}

// balanceLever switches on preemption beyond guarantees. Its wait comes down too, because
// YARN forgets a victim after twice max_wait_before_kill, which is sooner than the default.
func (l *ledger) balanceLever() diagnosis.Lever {
	const enabledKey, waitKey, defaultWaitMs = balancePrefix + "enabled", balancePrefix + "max-wait-before-kill", 300_000
	var edits []diagnosis.Edit
	if !l.p.Bool(enabledKey, false) {
		edits = append(edits, diagnosis.Property.Set(l.p.Setting("false", enabledKey), "true"))
	}
	killWaitMs := l.p.Int64(killWaitKey, defaultKillWaitMs)
	if l.p.Int64(waitKey, defaultWaitMs) > 2*killWaitMs+l.p.Int64(intervalKey, defaultIntervalMs) {
		edits = append(edits, diagnosis.Property.Set(l.p.Setting(strconv.Itoa(defaultWaitMs), waitKey), strconv.FormatInt(min(killWaitMs, 10_000), 10)))
	}
	return diagnosis.Switch(edits...)
}

// priorityLever has a step only if the leaf, or a queue above it, is ranked by priority.
func (l *ledger) priorityLever() diagnosis.Lever {
	for q := l.conf.Parent; q != nil; q = q.Parent {
		if q.ByPriority {
			return yarn.Flip(l.p, config.Prefix+"ordering-policy.priority-utilization.underutilized-preemption.enabled", false, true)
		}
	}
	return diagnosis.Lever{}
}

// victim covers an app that has lost containers to preemption.
func (l *ledger) victim() {
	if l.conf.NoPreemption {
		return
	}
	l.Cite(l.p.Setting("false", monitorKey))
	l.guarantee()
	if !l.conf.NoIntraPreemption {
		l.citeWritten(intraPrefix + "enabled")
		l.Offer(diagnosis.Switch(diagnosis.Property.Set(l.setting(l.conf, "intra-queue-preemption.disable_preemption", "false", false), "true")))
	}
	l.Offer(diagnosis.Switch(diagnosis.Property.Set(l.setting(l.conf, "disable_preemption", "false", false), "true")))
	l.offerCapacity()
	l.Offer(yarn.Turn(l.p, ignoredOverKey, defaultIgnoredOver, 1, diagnosis.FractionStep))
	// A victim that ends during the wait is not killed.
	l.Offer(yarn.Turn(l.p, killWaitKey, defaultKillWaitMs, 300_000, 30_000))
	l.OfferNodes(l.label)
}
