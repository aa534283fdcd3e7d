// Tetris packs in every resource at once, after Grandl and others, "Multi-Resource
// Packing for Cluster Schedulers" (SIGCOMM 2014). Of the asks that are furthest
// behind their share, it picks the one whose shape best matches the node's free
// room, with a bonus for apps that are nearly done. Under Storm it places by the match alone.
package main

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/plugins/sdk"
)

func init() {
	var t tetris
	sdk.Register(sdk.Plugin{
		Name: "tetris",
		Params: []sdk.Param{
			{Name: "fairness", Default: "0.25", Help: "the part of the asks, those furthest ahead of their share, that is passed over"},
			{Name: "shortFirst", Default: "1", Help: "the weight of an app's remaining work against the match"},
		},
		Start: t.start, Pick: t.pick, Score: alignment,
	})
}

type tetris struct{ fairness, shortFirst float64 }

func (t *tetris) start(_ *sdk.Cluster, params sdk.Params) error {
	var first, second error
	t.fairness, first = params.Float("fairness", 0, 1)
	t.shortFirst, second = params.Float("shortFirst", 0, 1000)
	return errors.Join(first, second)
}

// alignment is the dot product of the request and the free room, each as a part of the node.
func alignment(request *sdk.Request, node *sdk.Node) (sum float64) {
	for i, capacity := range node.Capacity {
		if capacity > 0 {
			sum += request.Size[i] / capacity * (node.Free[i] / capacity)
		}
	}
	return sum
}

// work is how many seconds of the whole cluster the app still needs, summed over the resources.
func work(cluster *sdk.Cluster, ask *sdk.Ask) (seconds float64) {
	for i, total := range cluster.Total {
		if total > 0 {
			seconds += ask.Remaining[i] / total
		}
	}
	return seconds
}

func (t *tetris) pick(cluster *sdk.Cluster, node *sdk.Node, asks []sdk.Ask) sdk.Answer {
	considered := make([]int, len(asks))
	for i := range considered {
		considered[i] = i
	}
	slices.SortStableFunc(considered, func(a, b int) int { return cmp.Compare(asks[a].Fullness, asks[b].Fullness) })
	considered = considered[:max(1, int(math.Ceil(float64(len(asks))*(1-t.fairness))))]

	// The two terms are scaled to the same mean, so that neither dominates.
	var alignments, works float64
	for _, i := range considered {
		alignments, works = alignments+alignment(&asks[i].Request, node), works+work(cluster, &asks[i])
	}
	best := sdk.Choice{Index: considered[0], Score: math.Inf(-1)}
	for _, i := range considered {
		score := alignment(&asks[i].Request, node)
		if works > 0 {
			score -= t.shortFirst * alignments / works * work(cluster, &asks[i])
		}
		if score > best.Score {
			best = sdk.Choice{Index: i, Score: score}
		}
	}
	return sdk.Answer{Choices: []sdk.Choice{best}}
}

func main() {}
