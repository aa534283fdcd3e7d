// Drf is weighted Dominant Resource Fairness, after Ghodsi and others (NSDI 2011):
// it gives all children the same dominant share, up to their demands.
package main

import "github.com/fairground-sim/fairground/plugins/sdk"

func init() { sdk.Register(sdk.Plugin{Name: "drf", Share: share}) }

// claim tracks how much of a child's demand has been met.
type claim struct {
	demand sdk.Resources
	// rate is the fraction of the demand that one unit of dominant share meets. met is the fraction met so far.
	rate, met float64
}

func newClaim(parent *sdk.Parent, child *sdk.Member) claim {
	c, dominant := claim{demand: make(sdk.Resources, len(parent.Share))}, 0.0
	// A demand that is over the maximum is scaled down in all resources, because its tasks need them in that ratio.
	allowed := 1.0
	for r, limit := range child.Max[:parent.Cluster.Counted] {
		if limit > 0 && child.Demand[r] > limit {
			allowed = min(allowed, limit/child.Demand[r])
		}
	}
	for r, has := range parent.Share {
		if has > 0 && child.Max[r] > 0 {
			c.demand[r] = allowed * child.Demand[r]
			dominant = max(dominant, c.demand[r]/has)
		}
	}
	if dominant > 0 {
		c.rate = max(child.Weight, 1e-6) / dominant
	}
	return c
}

// share fills progressively. Each round ends when a demand is met or a resource runs out.
func share(parent *sdk.Parent, children []sdk.Member) []sdk.Resources {
	const dust = 1e-9
	left := append(sdk.Resources{}, parent.Share...)
	claims := make([]claim, len(children))
	var growing []*claim
	for i := range children {
		if claims[i] = newClaim(parent, &children[i]); claims[i].rate > 0 {
			growing = append(growing, &claims[i])
		}
	}
	for len(growing) > 0 {
		step, drain := (1-growing[0].met)/growing[0].rate, make(sdk.Resources, len(left))
		for _, c := range growing {
			step = min(step, (1-c.met)/c.rate)
			for r, amount := range c.demand {
				drain[r] += amount * c.rate
			}
		}
		for r := range left {
			if drain[r] > 0 {
				step = min(step, left[r]/drain[r])
			}
		}
		for r := range left {
			left[r] -= step * drain[r]
		}
		still := growing[:0]
		for _, c := range growing {
			c.met += step * c.rate
			grows := c.met < 1-dust
			for r, amount := range c.demand {
				grows = grows && (amount == 0 || left[r] > dust*parent.Share[r])
			}
			if grows {
				still = append(still, c)
			}
		}
		growing = still
	}
	shares := sdk.NoShares(parent, children)
	for i, c := range claims {
		for r, amount := range c.demand {
			shares[i][r] = amount * c.met
		}
	}
	return shares
}

func main() {}
