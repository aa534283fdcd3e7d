package fair

import (
	"strconv"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/report"
)

const (
	preemptionKey  = prefix + "preemption"
	utilizationKey = prefix + "preemption.cluster-utilization-threshold"
	killWaitKey    = prefix + "waitTimeBeforeKill"

	defaultUtilization, defaultKillWaitMs = 0.8, 15_000
	// patientS is the longest preemption timeout that a fix proposes.
	patientS = 30
)

// StarvedApp implements diagnose.Preempter.
func (s *Scheduler) StarvedApp(victim *cluster.Container) *cluster.App {
	kills := s.preemption.kills
	if len(kills) == 0 || kills[0].victim != victim || !kills[0].starved.Live() {
		return nil
	}
	return kills[0].starved
}

// preempt says what keeps preemption from making room for the app, and offers to change that.
// Holder, unless nil, is the leaf that is furthest over its fair share.
func (l *ledger) preempt(holder *queue) {
	a, leaf := l.s.apps[l.App.Index], l.leaf
	if !l.s.isBelow(leaf, &a.Used, &a.share) && !l.s.isBelow(leaf, &leaf.used, &leaf.conf.Min) {
		if l.s.options.preempts {
			l.Stepf("preemption takes nothing for this app, which holds %s against its own fair share of %s", l.formatShare(a.Used), l.formatShare(a.share))
		}
		return
	}
	var obstacles []diagnosis.Lever
	if preemption := l.Cite(l.p.Setting("false", preemptionKey)); !l.s.options.preempts {
		l.Stepf("preemption is off, as %s is %s", preemptionKey, yarn.State(preemption))
		obstacles = append(obstacles, yarn.Flip(l.p, preemptionKey, false, true))
	}
	obstacles = append(obstacles, l.utilizationObstacle(), l.timeoutObstacle(), l.thresholdObstacle(a), l.protectionObstacle(holder),
		yarn.ShortenDelay(l.Case, l.p, killWaitKey, defaultKillWaitMs, "waits %s before it kills"),
		yarn.ShortenDelay(l.Case, l.p, prefix+"waitTimeBeforeNextStarvationCheck", 10_000, "looks at a starved app only every %s"),
	)
	l.OfferWithFallback(obstacles, []diagnosis.Lever{
		l.raiseThreshold(),
		l.minShareTimeout(),
		yarn.Turn(l.p, utilizationKey, defaultUtilization, 0, -0.1),
		yarn.Flip(l.p, amPreemptionKey, true, true),
		yarn.Turn(l.p, killWaitKey, defaultKillWaitMs, 5000, -5000),
	})
}

// formatShare writes the resources by which the leaf's policy compares shares.
func (l *ledger) formatShare(amount resource.Vector) string {
	return l.s.settings.Types[:l.s.calculator(l.leaf).Counted()].Format(amount)
}

func (l *ledger) utilizationObstacle() diagnosis.Lever {
	threshold, used := l.p.Float32(utilizationKey, defaultUtilization), l.s.utilization()
	if threshold < used {
		return diagnosis.Lever{}
	}
	l.Cite(l.p.Setting(textfmt.Number(threshold), utilizationKey))
	l.Stepf("%s of the cluster is in use, and preemption acts only above its cluster-utilization-threshold of %s", textfmt.Percent(used), textfmt.Percent(threshold))
	return yarn.Turn(l.p, utilizationKey, defaultUtilization, 0, -0.1)
}

func (l *ledger) timeoutObstacle() diagnosis.Lever {
	const name = "fairSharePreemptionTimeout"
	timeoutMs := l.leaf.fairShareTimeoutMs
	if timeoutMs <= patientS*1000 {
		return diagnosis.Lever{}
	}
	inForce := ""
	if timeoutMs < longestWaitMs {
		inForce = strconv.FormatInt(timeoutMs/1000, 10)
		l.Stepf("preemption acts for %s only after its %s of %s", l.leaf.path, name, textfmt.Time(timeoutMs))
	} else {
		l.Stepf("%s never preempts for its fair share, as its %s is unset", l.leaf.path, name)
	}
	setting := l.inherited(name, "defaultFairSharePreemptionTimeout", inForce)
	return diagnosis.Switch(diagnosis.Element.Set(setting, strconv.Itoa(patientS)))
}

// thresholdObstacle covers an app that is starved of less than one container.
func (l *ledger) thresholdObstacle(a *app) diagnosis.Lever {
	due := yarn.Scale(&a.share, float64(l.leaf.fairShareThreshold))
	if due[resource.Memory]-a.Used[resource.Memory] >= l.Why.Need[resource.Memory] {
		return diagnosis.Lever{}
	}
	memory := l.s.settings.Types[resource.Memory]
	l.Cite(l.thresholdSetting())
	l.Stepf("preemption brings this app up to fairSharePreemptionThreshold %s × its own fair share of %s = %s; it holds %s, so that leaves no room for its next container",
		textfmt.Number(l.leaf.fairShareThreshold), memory.Format(a.share[resource.Memory]), memory.Format(due[resource.Memory]), memory.Format(a.Used[resource.Memory]))
	return l.raiseThreshold()
}

// thresholdSetting is the threshold where it is written for the leaf or above it, or else the default.
func (l *ledger) thresholdSetting() report.Setting {
	return l.nearest("fairSharePreemptionThreshold", "defaultFairSharePreemptionThreshold", textfmt.Number(l.leaf.fairShareThreshold))
}

func (l *ledger) raiseThreshold() diagnosis.Lever {
	setting := l.editable("fairSharePreemptionThreshold", "defaultFairSharePreemptionThreshold", textfmt.Number(l.leaf.fairShareThreshold))
	return diagnosis.Element.Dial(setting, float64(l.leaf.fairShareThreshold), 1, 0.1, "")
}

// minShareTimeout has a step only for a leaf that is below its minResources, and is slow to preempt for them.
func (l *ledger) minShareTimeout() diagnosis.Lever {
	leaf := l.leaf
	if !l.s.isBelow(leaf, &leaf.used, &leaf.conf.Min) || leaf.minShareTimeoutMs <= patientS*1000 {
		return diagnosis.Lever{}
	}
	inForce := ""
	if leaf.minShareTimeoutMs < longestWaitMs {
		inForce = strconv.FormatInt(leaf.minShareTimeoutMs/1000, 10)
	}
	setting := l.editable("minSharePreemptionTimeout", "defaultMinSharePreemptionTimeout", inForce)
	return diagnosis.Switch(diagnosis.Element.Set(setting, strconv.Itoa(patientS)))
}

// protectionObstacle covers a holder that is protected. A queue is if it, or any queue above it, says so.
func (l *ledger) protectionObstacle(holder *queue) diagnosis.Lever {
	if holder == nil || !holder.protected {
		return diagnosis.Lever{}
	}
	var edits []diagnosis.Edit
	for q := holder; q != nil; q = q.parent {
		setting, found := l.file.Setting(q.path, "allowPreemptionFrom", "")
		if found && setting.Value != "true" {
			l.Stepf("preemption spares %s, as allowPreemptionFrom is %s for %s", holder.path, setting.Value, q.path)
			edits = append(edits, diagnosis.Element.Set(l.Cite(setting), "true"))
		}
	}
	return diagnosis.Switch(edits...)
}

// nearest finds an element that queues inherit: the leaf's, the nearest above it, or the file's default.
func (l *ledger) nearest(name, shared, inForce string) report.Setting {
	for q := l.leaf; q != nil; q = q.parent {
		if setting, found := l.file.Setting(q.path, name, ""); found {
			return setting
		}
	}
	if setting, found := l.file.Setting("", shared, ""); found {
		return setting
	}
	return l.editable(name, shared, inForce)
}

// editable is where to write such an element: in the nearest declared queue, or else as the file's default.
func (l *ledger) editable(name, shared, inForce string) report.Setting {
	q := l.declared()
	setting, found := l.file.Setting(q.path, name, inForce)
	if q.parent == nil && !found {
		setting, _ = l.file.Setting("", shared, inForce)
	}
	return setting
}

// inherited cites such an element, and returns the one to edit.
func (l *ledger) inherited(name, shared, inForce string) report.Setting {
	l.Cite(l.nearest(name, shared, inForce))
	return l.editable(name, shared, inForce)
}

// victim covers an app that has lost containers to preemption.
func (l *ledger) victim() {
	if !l.s.options.preempts {
		return
	}
	preemption := l.Cite(l.p.Setting("false", preemptionKey))
	l.fairShare()
	if q := l.declared(); q.parent != nil {
		l.Offer(diagnosis.Switch(diagnosis.Element.Set(l.setting(q, "allowPreemptionFrom", "", "true"), "false")))
	} else {
		l.OfferLastResort(diagnosis.Switch(diagnosis.Property.Set(preemption, "false")))
	}
	if l.Why.Code == report.AMLost || l.App.State == report.Accepted {
		l.Offer(yarn.Flip(l.p, amPreemptionKey, true, false))
	}
	l.offerWeight()
	// A victim that ends during the wait is not killed.
	l.Offer(yarn.Turn(l.p, killWaitKey, defaultKillWaitMs, 300_000, 30_000))
	l.OfferNodes("")
}
