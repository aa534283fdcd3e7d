// Strict-priority gives the most important child all that it wants before the next gets anything.
package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/plugins/sdk"
)

func init() {
	var r ranks
	sdk.Register(sdk.Plugin{
		Name: "strict-priority",
		Params: []sdk.Param{
			{Name: "order", Help: "queues and users, most important first, between commas; the rest follow by priority, weight and name"},
		},
		Start: r.start, Share: r.share,
	})
}

// ranks lists the names in the parameter.
type ranks []string

func (r *ranks) start(_ *sdk.Cluster, params sdk.Params) error {
	*r = strings.FieldsFunc(params["order"], func(c rune) bool { return c == ',' || c == ' ' })
	return nil
}

// of finds a queue's rank by its full path, or by the end of the path.
func (r *ranks) of(member *sdk.Member) int {
	for rank, name := range *r {
		if member.Name == name || !member.IsUser && strings.HasSuffix(member.Name, "."+name) {
			return rank
		}
	}
	return len(*r)
}

func (r *ranks) share(parent *sdk.Parent, children []sdk.Member) []sdk.Resources {
	order := make([]int, len(children))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &children[i], &children[j]
		return cmp.Or(r.of(a)-r.of(b), b.Priority-a.Priority, cmp.Compare(b.Weight, a.Weight), strings.Compare(a.Name, b.Name))
	})
	shares := sdk.NoShares(parent, children)
	for k, left := range parent.Share {
		for _, i := range order {
			shares[i][k] = min(children[i].Demand[k], children[i].Max[k], left)
			left -= shares[i][k]
		}
		// Spare resources are given out in the same order, so that the order also applies to asks made before the next call.
		for _, i := range order {
			more := min(children[i].Max[k]-shares[i][k], left)
			shares[i][k], left = shares[i][k]+more, left-more
		}
	}
	return shares
}

func main() {}
