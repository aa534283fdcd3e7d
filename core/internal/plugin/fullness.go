package plugin

import (
	"math"

	"github.com/fairground-sim/fairground/core/policy"
)

// Fullness divides use by share, for the resource where the result is highest.
// It is infinite for a member with no share at all, which is then served last.
func Fullness(used, share policy.Resources) float64 {
	fullness, hasShare := 0.0, false
	for r, due := range share {
		if due > 0 {
			fullness, hasShare = max(fullness, used[r]/due), true
		}
	}
	if !hasShare {
		return math.Inf(1)
	}
	return fullness
}

// Fullness takes one of the plugin's latest shares. A member that uses a resource
// without a share of it is served last, unless no member has a share of that resource.
func (c *Caller) Fullness(used, share policy.Resources) float64 {
	for r, due := range share {
		if due == 0 && used[r] > 0 && c.sharedResources&(1<<r) != 0 {
			return math.Inf(1)
		}
	}
	return Fullness(used, share)
}

func (c *Caller) recordSharedResources(members []policy.Member, shares []policy.Resources) {
	c.sharedResources = 0
	for i, share := range shares {
		for r, amount := range share {
			if amount > 0 && members[i].Parent >= 0 {
				c.sharedResources |= 1 << r
			}
		}
	}
}
