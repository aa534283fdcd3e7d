package plugin

import (
	"math"

	"github.com/fairground-sim/fairground/core/policy"
)

// Fullness is use over share, in the resource where that is highest. It is
// infinite for no share at all, so that such a member is served last.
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

// Fullness measures against one of the plugin's latest shares. To use a resource
// with no share of it is to be served last, unless nobody was given any.
func (c *Caller) Fullness(used, share policy.Resources) float64 {
	for r, due := range share {
		if due == 0 && used[r] > 0 && c.given&(1<<r) != 0 {
			return math.Inf(1)
		}
	}
	return Fullness(used, share)
}

func (c *Caller) noteGiven(members []policy.Member, shares []policy.Resources) {
	c.given = 0
	for i, share := range shares {
		for r, amount := range share {
			if amount > 0 && members[i].Parent >= 0 {
				c.given |= 1 << r
			}
		}
	}
}
