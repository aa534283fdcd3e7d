package fair

import (
	"cmp"
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
)

// rank is a queue's or an app's place among its siblings: the first key that
// differs decides, and the lower goes first. A NaN ties with anything.
type rank struct {
	keys   [1 + resource.MaxTypes]float64
	count  int
	hasNaN bool
	// byPlugin comes before the keys. It is use over the share that a plugin gave, and zero without one.
	byPlugin float64
}

func (r *rank) compare(other *rank) int {
	if r.byPlugin != other.byPlugin {
		return cmp.Compare(r.byPlugin, other.byPlugin)
	}
	for i := range r.count {
		if r.keys[i] < other.keys[i] {
			return -1
		} else if r.keys[i] > other.keys[i] {
			return 1
		}
	}
	return 0
}

// standing is what a rank is made from.
type standing struct {
	used, minimum, demand *resource.Vector
	weight                float32
}

func (s *Scheduler) setRank(r *rank, policy config.Policy, of standing) {
	switch policy {
	case config.Fair:
		r.byMemory(of)
	case config.DRF:
		r.byDominantResource(of, s.sim.Total[:s.types])
	case config.FIFO:
		r.count = 0
	}
	r.hasNaN = false
	for _, key := range r.keys[:r.count] {
		r.hasNaN = r.hasNaN || math.IsNaN(key)
	}
}

// byMemory puts first whoever is furthest below a minimum, then whoever has the
// least for their weight, then those with no weight, and last those with no demand.
func (r *rank) byMemory(of standing) {
	const needy, content, idle = 0, 1, 2
	used, demand := of.used[resource.Memory], of.demand[resource.Memory]
	class, need, weightless, perWeight := float64(content), 0.0, -1.0, float64(used)
	if owed := min(of.minimum[resource.Memory], demand); demand == 0 {
		class = idle
	} else if used < owed {
		class, need = needy, float64(used)/float64(owed)
	}
	if of.weight > 0 {
		perWeight /= float64(of.weight)
	} else {
		weightless = -float64(of.weight)
	}
	r.count, r.keys[0], r.keys[1], r.keys[2], r.keys[3] = 4, class, need, weightless, perWeight
}

// byDominantResource takes the resources in order of how much of the cluster's is
// used. Whoever is below their minimum in the first goes ahead, whatever their demand.
func (r *rank) byDominantResource(of standing, cluster []int64) {
	// YARN divides in float64 for two resources, and in float32 for more.
	divide := func(a, b float64) float64 {
		if len(cluster) > 2 {
			return float64(float32(a) / float32(b))
		}
		return a / b
	}
	var shares [resource.MaxTypes]float64
	order, dominant := [resource.MaxTypes]int{0, 1, 2, 3, 4, 5, 6, 7}, 0
	for i, total := range cluster {
		if shares[i] = divide(float64(of.used[i]), float64(total)); shares[i] > shares[dominant] {
			dominant = i
		}
	}
	if len(cluster) == 2 {
		order[0], order[1] = dominant, 1-dominant
	} else {
		java.Sort(order[:len(cluster)], func(a, b int) int { return java.Int(math.Floor(shares[b] - shares[a])) })
	}
	needy := of.used[dominant] < of.minimum[dominant]
	r.count, r.keys[0] = 1+len(cluster), 1
	for place, i := range order[:len(cluster)] {
		if needy {
			r.keys[0], r.keys[1+place] = 0, divide(float64(of.used[i]), float64(of.minimum[i]))
		} else {
			r.keys[1+place] = divide(shares[i], float64(of.weight))
		}
	}
}

func compareQueues(a, b *queue) int {
	if order := a.rank.compare(&b.rank); order != 0 {
		return order
	}
	return cmp.Compare(a.path, b.path)
}

func compareApps(a, b *app) int {
	if order := a.rank.compare(&b.rank); order != 0 {
		return order
	} else if a.AttemptMs != b.AttemptMs {
		return cmp.Compare(a.AttemptMs, b.AttemptMs)
	}
	return cmp.Compare(a.name, b.name)
}
