package capacity

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/diagnose"
	"github.com/fairground-sim/fairground/core/report"
)

// ledger works out one refusal. The figures are the Refusal's, or those that the
// check left behind; the ledger adds where they come from.
type ledger struct {
	*diagnose.Case
	s *Scheduler
	p *props.Set
	// conf is the app's queue. It is nil if there is no such queue.
	conf  *config.Queue
	label string
}

// Account implements diagnose.Accountant.
func (s *Scheduler) Account(c *diagnose.Case) {
	l := &ledger{Case: c, s: s, p: s.tree.Properties(), conf: s.tree.Find(c.Queue), label: c.Label()}
	c.MinAllocation = *s.minAllocation()
	if c.App.State == report.Rejected {
		asked := cmp.Or(c.Queue, "default")
		mapped, _ := s.tree.Rules.Place(s.tree, c.User, c.App.Spec.Name, asked)
		path := cmp.Or(mapped, asked)
		// A queue that is yet to be created has the ACLs of those above it.
		for c.Why.Code == report.ACL && s.tree.Find(path) == nil && strings.Contains(path, ".") {
			path = path[:strings.LastIndexByte(path, '.')]
		}
		l.conf = s.tree.Find(path)
	}
	isWaiting := c.App.Live() && c.Why.Counted > 0
	switch code := c.Why.Code; {
	case code == report.AboveMaxAllocation:
		l.maxAllocation()
	case code == report.UnknownQueue || code == report.PlacementRule:
		l.placement()
	case code == report.Constraint:
		l.constraint()
	case code == report.Label:
		l.labelAccess()
	case l.conf == nil:
	case isWaiting:
		l.wait(s.queues[l.conf.Path])
	default:
		l.fate()
	}
	if isWaiting && c.Why.Code != report.LocalityDelay && c.Why.Code != report.Constraint {
		l.OfferRoomierQueue(l.openLeaves())
	}
}

func (l *ledger) wait(leaf *queue) {
	switch l.Why.Code {
	case report.QueueAMLimit, report.UserAMLimit:
		l.amLimit(leaf)
	case report.MaxRunningApps:
		l.parallelApps()
		return
	case report.UserLimit:
		l.userLimit(leaf)
	case report.QueueMax:
		l.maximum(l.s.tree.Find(l.Why.Queue))
		l.competitionBelow(l.s.queues[l.Why.Queue], leaf)
	case report.ClusterFull:
		l.Overflows("the nodes' total")
		l.competition(leaf)
	case report.NoNodeFits:
		l.Fragments()
		l.competition(leaf)
	case report.LocalityDelay:
		l.locality()
		return
	default:
		return
	}
	l.OfferNodes(l.label)
}

// setting cites one of a queue's, which falls back on the scheduler's of that name if it is shared.
func (l *ledger) setting(q *config.Queue, name, fallback string, shared bool) report.Setting {
	keys := []string{l.s.tree.Key(q, "", name)}
	if shared {
		keys = append(keys, config.Prefix+name)
	}
	return l.own(l.Cite(l.p.Setting(fallback, keys...)), keys[0])
}

// own returns the setting to edit, so that a change to a shared value reaches one queue alone.
func (*ledger) own(inForce report.Setting, key string) report.Setting {
	if inForce.Name == key {
		return inForce
	}
	return report.Setting{Name: key, Value: inForce.Value}
}

// citeWritten cites those of the scheduler's properties that are set.
func (l *ledger) citeWritten(keys ...string) {
	for _, key := range keys {
		if l.p.Has(key) {
			l.Cite(l.p.Setting("", key))
		}
	}
}

// citePath cites a setting wherever it is written, from the root down to q.
func (l *ledger) citePath(q *config.Queue, label, name string) {
	if q != nil {
		l.citePath(q.Parent, label, name)
		l.citeWritten(l.s.tree.Key(q, label, name))
	}
}

func (l *ledger) quota(q *config.Queue) *config.Quota { return &q.Quotas[l.Why.Partition] }

func (l *ledger) guarantee() {
	quota := l.quota(l.conf)
	l.citePath(l.conf, l.label, "capacity")
	l.Stepf("the guarantee of %s = %s", l.conf.Path, l.partOfWhole(quota.AbsoluteCapacity, quota.Min))
}

// partOfWhole shows an amount as a part of the partition, unless it does not come from that,
// as one that is written in resources need not.
func (l *ledger) partOfWhole(fraction float32, amount resource.Vector) string {
	whole := l.s.sim.Partitions[l.Why.Partition]
	for i := range max(l.Why.Counted, 1) {
		part := float64(float64(fraction) * float64(whole[i]))
		if math.Abs(part-float64(amount[i])) > max(2, float64(whole[i])/1000) {
			return l.Format(amount)
		}
	}
	return textfmt.Percent(fraction) + " of " + l.Format(whole) + " = " + l.Format(amount)
}

const roundedUp = "rounded up to the minimum allocation"

func (l *ledger) amLimit(leaf *queue) {
	const name = "maximum-am-resource-percent"
	quota, own := l.quota(l.conf), &leaf.lanes[l.Why.Partition]
	fraction, keys := textfmt.Number(quota.AMFraction), []string{l.s.tree.Key(l.conf, l.label, name), l.s.tree.Key(l.conf, "", name), config.Prefix + name}
	l.Offer(diagnosis.Property.RaiseFraction(l.own(l.Cite(l.p.Setting(fraction, keys...)), keys[0]), float64(max(quota.AMFraction, 0))))
	l.guarantee()
	base := "its guarantee"
	if own.amBase != quota.Min {
		base = "what it could hold when an app last came or went"
		l.citePath(l.conf, l.label, "maximum-capacity")
	}
	l.Stepf("the queue's AM limit = %s × %s (%s), %s = %s", fraction, l.Format(own.amBase), base, roundedUp, l.Format(own.amLimit))
	if l.App.Spec.AM == nil {
		l.Stepf("its AM runs outside the cluster, and YARN still counts it as %s", l.Format(l.Why.Need))
	}
	if l.Why.Code == report.QueueAMLimit {
		l.Overflows("the queue's AM limit")
		return
	}
	if factor := l.conf.UserLimitFactor; factor == -1 {
		l.Stepf("one user's AM limit = %s × %s, %s = %s", fraction, l.Format(quota.Min), roundedUp, l.Format(l.Why.Limit))
	} else {
		l.offerFactor()
		l.setting(l.conf, "minimum-user-limit-percent", textfmt.Number(l.conf.UserLimitPercent), true)
		l.Stepf("one user's AM limit = %s × %s × %s (the user's part of the queue) × user-limit-factor %s, %s and at most the queue's = %s",
			fraction, l.Format(quota.Min), textfmt.Number(own.amUserShare), textfmt.Number(factor), roundedUp, l.Format(l.Why.Limit))
	}
	l.Overflows("the user's AM limit")
}

// offerFactor goes as far as the factor that lets one user reach the queue's maximum.
func (l *ledger) offerFactor() {
	quota, factor := l.quota(l.conf), float64(l.conf.UserLimitFactor)
	setting := l.setting(l.conf, "user-limit-factor", textfmt.Number(factor), true)
	if factor != -1 && quota.Min[0] > 0 {
		l.Offer(diagnosis.Property.Dial(setting, factor, float64(quota.Max[0])/float64(quota.Min[0]), diagnosis.FactorStep, ""))
	}
}

func (l *ledger) userLimit(leaf *queue) {
	why, conf := &l.Why, l.conf
	equalPart, floor, ceiling := l.s.userLimitTerms(leaf, why.Partition, false, false)
	l.guarantee()
	l.Stepf("an equal part = (what the active users hold + one minimum allocation) ÷ their weight of %s = %s", textfmt.Number(leaf.sharingWeight), l.Format(equalPart))
	l.Stepf("the floor = minimum-user-limit-percent %s%% of the queue's present size = %s", textfmt.Number(conf.UserLimitPercent), l.Format(floor))
	if conf.UserLimitFactor == -1 || l.quota(conf).Min.IsZero() {
		l.Stepf("the ceiling = the queue's maximum = %s", l.Format(ceiling))
	} else {
		l.Stepf("the ceiling = user-limit-factor %s × the guarantee = %s", textfmt.Number(conf.UserLimitFactor), l.Format(ceiling))
	}
	weighted := ""
	if weight, ok := conf.UserWeights[why.User]; ok {
		weighted = ", times the user's weight of " + textfmt.Number(weight)
		name := "user-settings." + why.User + ".weight"
		l.citePath(conf, "", name)
		l.Offer(diagnosis.Property.Dial(l.p.Setting(textfmt.Number(weight), l.s.tree.Key(conf, "", name)), float64(weight), 1, 0.1, ""))
	}
	l.Stepf("the user limit = the larger of the equal part and the floor, at most the ceiling, %s%s = %s", roundedUp, weighted, l.Format(why.Limit))
	l.Stepf("%s holds %s, and gets no more while that is over the limit", why.User, l.Format(why.Held))
	l.offerFactor()
	percent := l.setting(conf, "minimum-user-limit-percent", textfmt.Number(conf.UserLimitPercent), true)
	l.Offer(diagnosis.Property.Dial(percent, float64(conf.UserLimitPercent), 100, diagnosis.PercentStep, ""))
	l.offerCapacity()
}

func (l *ledger) parallelApps() {
	const name = "max-parallel-apps"
	limit := strconv.FormatInt(l.Why.CountLimit, 10)
	own := config.Prefix + "user." + l.User.Name + "." + name
	switch {
	case l.Why.Text != "":
		l.citePath(l.conf, "", name)
		l.citeWritten(config.Prefix+name, own, config.Prefix+"user."+name)
		var levers []diagnosis.Lever
		for _, cited := range l.Settings {
			levers = append(levers, yarn.Turn(l.p, cited.Name, 0, float64(len(l.s.sim.Apps)), 1))
		}
		l.Offer(levers...)
	case l.Why.Queue == "":
		yarn.AccountForSlots(l.Case, l.s.sim, diagnosis.Property, l.own(l.Cite(l.p.Setting(limit, own, config.Prefix+"user."+name)), own))
	default:
		yarn.AccountForSlots(l.Case, l.s.sim, diagnosis.Property, l.setting(l.s.tree.Find(l.Why.Queue), name, limit, true))
	}
}

func (l *ledger) locality() {
	options := &l.s.tree.Options
	node := l.Cite(l.p.Setting(strconv.Itoa(options.NodeLocalityDelay), config.Prefix+"node-locality-delay"))
	rack := l.Cite(l.p.Setting(strconv.Itoa(options.RackLocalityDelay), config.Prefix+"rack-locality-additional-delay"))
	l.Stepf("%d offers passed up, against %d before it takes a node on the same rack and %d before it takes any", l.Why.Count, options.NodeLocalityDelay, l.Why.CountLimit)
	lever := diagnosis.Property.Dial(node, float64(options.NodeLocalityDelay), 0, -1, "")
	if options.RackLocalityDelay != 0 {
		lever = lever.With(diagnosis.Property.Set(rack, "0"))
	}
	l.Offer(lever)
}
