package plugin

import (
	"fmt"
	"math"

	"github.com/fairground-sim/fairground/core/policy"
)

// tolerance is the fraction by which the shares of a parent's children may exceed its own.
const tolerance = 0.001

func validateNodes(choices []policy.Choice, cluster *policy.Cluster, legal policy.NodeSet, count int) error {
	if len(choices) > count {
		return fmt.Errorf("it chose %d nodes, and was asked for at most %d", len(choices), count)
	}
	for _, choice := range choices {
		id := choice.Index
		switch {
		case id < 0 || id >= len(cluster.Nodes):
			return fmt.Errorf("it chose node %d, and there is no node with that ID", id)
		case !legal.Has(id):
			return fmt.Errorf("it chose %s, which is not among the legal nodes", cluster.Nodes[id].Name)
		}
	}
	return nil
}

func validatePick(choices []policy.Choice, asks int) error {
	if len(choices) > 1 {
		return fmt.Errorf("it chose %d asks, and was asked for one", len(choices))
	}
	if len(choices) == 1 && (choices[0].Index < 0 || choices[0].Index >= asks) {
		return fmt.Errorf("it chose ask %d, and the last one offered is %d", choices[0].Index, asks-1)
	}
	return nil
}

// validateShares also sets each root's share, which a plugin cannot choose.
func validateShares(shares []policy.Resources, cluster *policy.Cluster, members []policy.Member) error {
	if len(shares) != len(members) {
		return fmt.Errorf("it gave %d shares to %d members", len(shares), len(members))
	}
	types := len(cluster.Resources)
	given := make([]float64, len(members)*types)
	for i := range members {
		m := &members[i]
		if m.Parent < 0 {
			shares[i] = m.Max
			continue
		}
		if len(shares[i]) != types {
			return fmt.Errorf("the share of %s has %d amounts, and there are %d resources", m.Name, len(shares[i]), types)
		}
		for r, amount := range shares[i] {
			if math.IsNaN(amount) || math.IsInf(amount, 0) || amount < 0 {
				return fmt.Errorf("it gave %s a share of %v in %s", m.Name, amount, cluster.Resources[r])
			}
			given[m.Parent*types+r] += amount
		}
	}
	for i := range members {
		for r, has := range shares[i] {
			sum := given[i*types+r]
			if sum > float64(has*(1+tolerance))+1e-6 {
				return fmt.Errorf("it shared out %.6g of %s under %s, which has only %.6g",
					sum, cluster.Resources[r], members[i].Name, has)
			}
		}
	}
	return nil
}
