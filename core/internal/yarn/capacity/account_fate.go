package capacity

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/report"
)

// fate covers an app that a queue refused, or that lost what it had.
func (l *ledger) fate() {
	switch l.Why.Code {
	case report.QueueStopped:
		var edits []diagnosis.Edit
		for q := l.conf; q != nil; q = q.Parent {
			if state := l.p.Setting("", l.s.tree.Key(q, "", "state")); strings.EqualFold(state.Value, "STOPPED") {
				edits = append(edits, diagnosis.Property.Set(l.Cite(state), "RUNNING"))
			}
		}
		l.Offer(diagnosis.Switch(edits...))
	case report.ACL:
		l.access()
	case report.MaxApplications:
		l.maxApps()
	case report.Lifetime:
		l.lifetime()
	case report.Preempted, report.AMLost:
		l.victim()
	}
}

func (l *ledger) access() {
	const submit = "acl_submit_applications"
	l.citeWritten("yarn.acl.enable")
	yarn.AccountForReservationACLs(l.Case, l.p)
	if l.s.tree.MaySubmit(l.User, l.conf.Path) {
		l.citeWritten(l.s.tree.Key(l.conf, "", "acl_application_max_priority"))
		return
	}
	l.citePath(l.conf, "", submit)
	l.citePath(l.conf, "", "acl_administer_queue")
	key := l.s.tree.Key(l.conf, "", submit)
	untrimmed, _ := l.p.Lookup(key)
	l.Offer(diagnosis.Switch(diagnosis.Property.Set(l.p.Setting("", key), yarn.WithUser(untrimmed, l.User.Name))))
}

func (l *ledger) maxApps() {
	const name = "maximum-applications"
	conf, most := l.conf, l.s.tree.Options.MaxApps
	// One user's part of a queue's apps can be a hundredth of them.
	plenty := float64(100 * len(l.s.sim.Apps))
	whole := l.Cite(l.p.Setting(strconv.Itoa(most), config.Prefix+name))
	own := l.p.Setting(strconv.Itoa(conf.MaxApps), l.s.tree.Key(conf, "", name))
	if l.p.Has(own.Name) {
		l.Cite(own)
	} else if l.citeWritten(config.Prefix + "global-queue-max-application"); !l.p.Has(config.Prefix + "global-queue-max-application") {
		l.citePath(conf, "", "capacity")
		l.Stepf("the apps of %s = its part of the cluster × %d, rounded down = %d", conf.Path, most, conf.MaxApps)
	}
	if conf.MaxUserApps < conf.MaxApps {
		l.setting(conf, "minimum-user-limit-percent", textfmt.Number(conf.UserLimitPercent), true)
		l.setting(conf, "user-limit-factor", textfmt.Number(conf.UserLimitFactor), true)
		l.Stepf("one user's apps = %d × minimum-user-limit-percent %s%% × user-limit-factor %s, rounded down = %d",
			conf.MaxApps, textfmt.Number(conf.UserLimitPercent), textfmt.Number(conf.UserLimitFactor), conf.MaxUserApps)
	}
	l.Offer(diagnosis.Property.Dial(own, float64(conf.MaxApps), plenty, 1, ""))
	l.Offer(diagnosis.Property.Dial(whole, float64(most), plenty, 1, ""))
}

func (l *ledger) lifetime() {
	yarn.AccountForLifetime(l.Case)
	names := []string{"maximum-application-lifetime", "default-application-lifetime"}
	if l.App.Spec.LifetimeMs > 0 {
		names = names[:1]
	}
	livedS := float64(l.conf.LifetimeMs(l.App.Spec.LifetimeMs) / 1000)
	var settings []report.Setting
	for _, name := range names {
		l.citePath(l.conf, "", name)
		settings = append(settings, l.p.Setting(textfmt.Number(livedS), l.s.tree.Key(l.conf, "", name)))
	}
	// The default may not pass the maximum, so the two go up together, by minutes.
	longest := diagnosis.Property.Dial(settings[0], livedS, 100*max(livedS, 60), 60, "")
	l.Offer(diagnosis.Lever{Steps: longest.Steps, At: func(step int) diagnosis.Change {
		change := longest.At(step)
		for _, setting := range settings[1:] {
			change.Edits = append(change.Edits, diagnosis.Property.Set(setting, change.Edits[0].To))
		}
		return change
	}})
}

func (l *ledger) maxAllocation() {
	settings, asked := &l.s.tree.Settings, l.LargestAsk()
	edits := settings.AccountForSize(l.Case, l.s.sim, l.p)
	l.OfferWithin(l.s.maxAllocation(l.conf))
	if l.conf == nil {
		l.Offer(diagnosis.Switch(edits...))
		return
	}
	allowed, together := resource.Max(l.conf.MaxAllocation, yarn.RoundSize(asked)), l.s.tree.Key(l.conf, "", "maximum-allocation")
	var pairs []string
	for i, t := range settings.Types {
		pairs = append(pairs, fmt.Sprintf("%s=%d", strings.Replace(t.Name, "memory", "memory-mb", 1), allowed[i]))
	}
	for i, suffix := range []string{resource.Memory: "-mb", resource.VCores: "-vcores"} {
		t, limit, cited := settings.Types[i], l.conf.MaxAllocation[i], len(l.Settings)
		if asked[i] <= limit {
			continue
		}
		l.citePath(l.conf, "", "maximum-allocation")
		if l.citePath(l.conf, "", "maximum-allocation"+suffix); len(l.Settings) == cited && limit == settings.MaxAllocation[i] {
			continue // the queue only inherits the cluster's
		}
		l.Stepf("%s asked − %s allowed in %s = %s too much", t.Format(asked[i]), t.Format(limit), l.conf.Path, t.Format(asked[i]-limit))
		edit := diagnosis.Property.Set(l.p.Setting(strconv.FormatInt(limit, 10), l.s.tree.Key(l.conf, "", "maximum-allocation"+suffix)), strconv.FormatInt(allowed[i], 10))
		if l.p.Has(together) {
			edit = diagnosis.Property.Set(l.p.Setting("", together), strings.Join(pairs, ","))
		}
		if !slices.ContainsFunc(edits, func(other diagnosis.Edit) bool { return other.Edit == edit.Edit }) {
			edits = append(edits, edit)
		}
	}
	l.Offer(diagnosis.Switch(edits...))
}

func (l *ledger) placement() {
	for _, name := range []string{"queue-mappings", "queue-mappings-override.enable", "mapping-rule-format", "mapping-rule-json"} {
		if key := config.Prefix + name; l.p.String(key, "") != "" {
			l.citeWritten(key)
		}
	}
	l.citeWritten(config.Prefix + "root.queues")
	l.OfferQueue(l.openLeaves())
}

// openLeaves lists those to which an app can be submitted. A leaf from a template takes
// only what a mapping sends there, and a plan's leaves only what is submitted to the plan.
func (l *ledger) openLeaves() []string {
	return slices.DeleteFunc(l.s.UsableLeaves(), func(path string) bool {
		q := l.s.tree.Find(path)
		return q != nil && (q.Managed() || q.Parent != nil && q.Parent.Reservable)
	})
}
