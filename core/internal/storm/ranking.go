package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// ranking is the order in which one search tries the nodes: the favoured, then by
// rack, host and supervisor, then the unfavoured.
type ranking struct {
	*layout
	run         *Run
	scores      scoring
	first, last []*node
	// listed parallels Run.nodes, and marks those in first or last.
	listed []bool
	// request is that of the executor for which the nodes were ranked. It may be nil.
	request *load
	// moves are the executors placed and taken back since then.
	moves []move
}

type move struct {
	node      *node
	executors int
}

func (r *Run) newRanking(t *topology) *ranking {
	k := &ranking{layout: r.currentLayout(), run: r, scores: t.strategy.scores, listed: make([]bool, len(r.nodes))}
	for _, p := range k.places {
		p.stale, p.executors = true, 0
	}
	for _, w := range t.workers {
		k.moved(w.node, len(w.executors))
	}
	k.first = k.onHosts(t.favoured)
	k.last = slices.DeleteFunc(k.onHosts(t.unfavoured), func(n *node) bool { return slices.Contains(k.first, n) })
	r.spend(len(k.places))
	return k
}

func (k *ranking) onHosts(names []string) (nodes []*node) {
	for _, name := range names {
		if host := k.hosts[name]; host != nil {
			nodes = append(nodes, host.nodes...)
		}
	}
	for _, n := range nodes {
		k.listed[n.index] = true
	}
	return nodes
}

// moved must follow each change to a node.
func (k *ranking) moved(n *node, executors int) {
	k.moves = append(k.moves, move{n, executors})
	for p := k.leaves[n.index]; p != nil; p = p.parent {
		p.stale = true
	}
}

// renew ranks the racks now. Storm ranks a rack's hosts only when a search first
// comes to them, by what is free then but by the executors that they had now.
func (k *ranking) renew(request *load) {
	for _, m := range k.moves {
		for p := k.leaves[m.node.index]; p != nil; p = p.parent {
			p.executors += m.executors
		}
	}
	k.moves, k.request = k.moves[:0], request
	k.rankings++
	k.rank(k.root)
}

// all yields the nodes in order.
func (k *ranking) all(yield func(*node) bool) {
	each := func(nodes []*node) bool {
		return !slices.ContainsFunc(nodes, func(n *node) bool { return !yield(n) })
	}
	_ = each(k.first) && k.walk(k.root, yield) && each(k.last)
}

func (k *ranking) walk(p *place, yield func(*node) bool) bool {
	if len(p.nodes) == 1 {
		return k.listed[p.nodes[0].index] || yield(p.nodes[0])
	}
	if p.rankedIn != k.rankings {
		k.rank(p)
	}
	for _, m := range p.ranked {
		if !k.walk(m, yield) {
			return false
		}
	}
	return true
}

func (k *ranking) rank(p *place) {
	if p.rankedIn = k.rankings; len(p.members) < 2 {
		return
	}
	kinds := firstGeneric + k.run.generics
	var total room
	for _, m := range p.members {
		if m.stale {
			m.free, m.stale = room{}, false
			for _, n := range m.nodes {
				addInto(m.free[:kinds], &n.free)
			}
			k.run.spend(len(m.nodes))
		}
		addInto(total[:kinds], &m.free)
	}
	for _, m := range p.members {
		k.score(m, total[:kinds])
	}
	slices.SortFunc(p.ranked, k.compare)
	k.run.spend(len(p.members) * costPerRank)
}

func addInto(total []float64, amounts *room) {
	for i := range total {
		total[i] += amounts[i]
	}
}

func (k *ranking) score(p *place, total []float64) {
	sum, least, counted := 0.0, 1.0, 0.0
	for i, all := range total {
		if all == 0 {
			continue
		}
		share := p.free[i] / all
		// A generic resource counts against a place unless the executor wants it, which saves it for those that do.
		if i >= firstGeneric && k.request != nil && k.scores != leastThenMean && k.request.generic[i-firstGeneric] == 0 {
			share = -share
		}
		if sum, counted = sum+share, counted+1; share < least {
			least = share
		}
	}
	if p.mean, p.least = 100, float64(least*100); counted > 0 {
		p.mean = float64(sum*100) / counted
	}
}

func (k *ranking) compare(a, b *place) int {
	switch {
	case a.executors != b.executors:
		return b.executors - a.executors
	case k.scores == leastThenMean && a.least != b.least:
		return java.Compare(b.least, a.least)
	case a.mean != b.mean:
		return java.Compare(b.mean, a.mean)
	case k.scores == meanThenLeast && a.least != b.least:
		return java.Compare(b.least, a.least)
	}
	return a.byName - b.byName
}
