// Decayed-usage makes the past count: a child's weight halves for each time over
// that it has lately had its due, and what it used fades with a half-life.
package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/plugins/sdk"
)

func init() {
	l := ledger{accounts: map[int]*account{}}
	sdk.Register(sdk.Plugin{
		Name:   "decayed-usage",
		Params: []sdk.Param{{Name: "halfLifeSeconds", Default: "3600", Help: "how long it takes for use to count half"}},
		Start:  l.start, Share: l.share, IntervalMs: 5000,
	})
}

type ledger struct {
	halfLifeMs float64
	// accounts is by member ID.
	accounts map[int]*account
}

// account is in MiB-seconds of memory.
type account struct {
	faded, total float64
	timeMs       int64
}

func (l *ledger) start(_ *sdk.Cluster, params sdk.Params) error {
	seconds, err := params.Float("halfLifeSeconds", 1, 1e9)
	l.halfLifeMs = 1000 * seconds
	return err
}

func (l *ledger) recentUse(member *sdk.Member, nowMs int64) float64 {
	a := l.accounts[member.ID]
	if a == nil {
		a = &account{}
		l.accounts[member.ID] = a
	}
	total := member.UsedSeconds[sdk.Memory]
	*a = account{a.faded*math.Exp2(float64(a.timeMs-nowMs)/l.halfLifeMs) + total - a.total, total, nowMs}
	return a.faded
}

func (l *ledger) share(parent *sdk.Parent, children []sdk.Member) []sdk.Resources {
	weights, used := make([]float64, len(children)), make([]float64, len(children))
	var allWeight, allUsed float64
	for i := range children {
		weights[i], used[i] = max(children[i].Weight, 1e-6), l.recentUse(&children[i], parent.Cluster.TimeMs)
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
	// Summed from the end, as taking weights of very different sizes off a total would leave only error.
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
