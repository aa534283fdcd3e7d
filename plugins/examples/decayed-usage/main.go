// Decayed-usage lowers the share of those who have used much recently. A child's weight is halved
// once for each multiple of its fair share that it has used. Past use decays with a half-life.
package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/plugins/sdk"
)

func init() {
	h := history{usages: map[int]*usage{}}
	sdk.Register(sdk.Plugin{
		Name:   "decayed-usage",
		Params: []sdk.Param{{Name: "halfLifeSeconds", Default: "3600", Help: "how long it takes for use to count half"}},
		Start:  h.start, Share: h.share, IntervalMs: 5000,
	})
}

type history struct {
	halfLifeMs float64
	// usages is by member ID.
	usages map[int]*usage
}

// usage is in MiB-seconds of memory.
type usage struct {
	decayed, total float64
	timeMs         int64
}

func (h *history) start(_ *sdk.Cluster, params sdk.Params) error {
	seconds, err := params.Float("halfLifeSeconds", 1, 1e9)
	h.halfLifeMs = 1000 * seconds
	return err
}

func (h *history) recentUse(member *sdk.Member, nowMs int64) float64 {
	u := h.usages[member.ID]
	if u == nil {
		u = &usage{}
		h.usages[member.ID] = u
	}
	total := member.UsedSeconds[sdk.Memory]
	*u = usage{u.decayed*math.Exp2(float64(u.timeMs-nowMs)/h.halfLifeMs) + total - u.total, total, nowMs}
	return u.decayed
}

func (h *history) share(parent *sdk.Parent, children []sdk.Member) []sdk.Resources {
	weights, used := make([]float64, len(children)), make([]float64, len(children))
	var allWeight, allUsed float64
	for i := range children {
		weights[i], used[i] = max(children[i].Weight, 1e-6), h.recentUse(&children[i], parent.Cluster.TimeMs)
		allWeight, allUsed = allWeight+weights[i], allUsed+used[i]
	}
	for i, weight := range weights {
		if allUsed > 0 {
			weights[i] *= math.Exp2(-min(used[i]/allUsed/(weight/allWeight), 20))
		}
	}
	shares := sdk.NoShares(parent, children)
	for r := range parent.Share {
		divide(parent.Share[r], weights, func(i int) float64 { return min(children[i].Demand[r], children[i].Max[r]) },
			func(i int, amount float64) { shares[i][r] = amount })
	}
	return shares
}

// divide shares out by weight. It starts with those who want least for their weight, and passes on what they leave.
func divide(left float64, weights []float64, wants func(int) float64, give func(int, float64)) {
	order := make([]int, len(weights))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(wants(a)/weights[a], wants(b)/weights[b]) })
	// The weights are summed from the end, because subtracting very different weights from a total loses all precision.
	behind := make([]float64, len(order)+1)
	for n, i := range slices.Backward(order) {
		behind[n] = behind[n+1] + weights[i]
	}
	for n, i := range order {
		amount := min(wants(i), left*(weights[i]/behind[n]))
		give(i, amount)
		left -= amount
	}
}

func main() {}
