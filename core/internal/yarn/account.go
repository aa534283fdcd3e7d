package yarn

import (
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/sim"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// AccountForSize sets an app's largest asks against the cluster's maximum
// allocation and its nodes. It returns the edits that would raise that maximum.
func (set *Settings) AccountForSize(c *sim.Case, cluster *sim.Sim, p *props.Set) (edits []account.Edit) {
	asked := c.LargestAsk()
	for i, t := range set.Types {
		if asked[i] > cluster.Largest[i] {
			c.Stepf("%s asked − %s on the largest node = %s too much", t.Format(asked[i]), t.Format(cluster.Largest[i]), t.Format(asked[i]-cluster.Largest[i]))
		}
		if limit := set.MaxAllocation[i]; asked[i] > limit {
			c.Stepf("%s asked − %s allowed in the cluster = %s too much", t.Format(asked[i]), t.Format(limit), t.Format(asked[i]-limit))
			edits = append(edits, account.Property.Set(c.Cite(set.maxAllocationSetting(p, i)), strconv.FormatInt(asked[i], 10)))
		}
	}
	if !asked.FitsIn(&cluster.Largest) {
		c.OfferNodes(c.Label())
	}
	return edits
}

func (set *Settings) maxAllocationSetting(p *props.Set, i int) report.Setting {
	name, general := set.Types[i].Name, ""
	switch i {
	case resource.Memory:
		name, general = "memory-mb", MaxMemoryKey
	case resource.VCores:
		general = MaxVCoresKey
	}
	key := typeKey(name, "maximum-allocation")
	if general != "" && p.Int64(key, -1) == -1 {
		key = general
	}
	return p.Setting(strconv.FormatInt(set.MaxAllocation[i], 10), key)
}

// WithUser adds a user to the text of an ACL, which lists users and then, after a space, groups.
func WithUser(acl, user string) string {
	users, groups, _ := strings.Cut(acl, " ")
	if users != "" {
		user = users + "," + user
	}
	return strings.TrimSpace(user + " " + strings.TrimSpace(groups))
}

// AccountForSlots works out a refusal by a limit on running apps, and offers to raise the limit.
func AccountForSlots(c *sim.Case, cluster *sim.Sim, place account.Place, limit report.Setting) {
	why := &c.Why
	c.Stepf("%d running + this app = %d, which is over the limit of %d", why.Count, why.Count+1, why.CountLimit)
	c.Offer(place.Dial(limit, float64(why.CountLimit), float64(len(cluster.Apps)), 1, ""))
}

// AccountForLifetime covers the lifetime that an app asked for itself.
func AccountForLifetime(c *sim.Case) {
	if spec := c.App.Spec; spec.LifetimeMs > 0 {
		own := c.Cite(report.Setting{Name: "lifetime", Of: spec.Name, Value: scenario.Duration(spec.LifetimeMs).String(), File: spec.Source.File, Line: spec.Source.Line})
		minutes := float64(spec.LifetimeMs) / 60_000
		c.Offer(account.AppKey.Dial(own, minutes, 100*max(minutes, 1), 1, "m"))
	}
}
