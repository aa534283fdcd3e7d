package sdk

import (
	"errors"
	"math"
	"math/bits"
	"slices"
)

// keptRankings is how many kinds of request keep their scores.
const keptRankings = 64

// scoreCache keeps Score's answers, so that a placement scores only the nodes that have changed.
type scoreCache struct {
	// rankings has the most recently used first.
	rankings []*ranking
	// changes lists nodes as they change. Each ranking has seen the start of it.
	changes []int
}

// ranking is a tournament tree of the nodes, for one kind of request.
type ranking struct {
	request Request
	legal   NodeSet
	seen    int
	scores  []float64
	// winners[1] is the best node, winners[i] the better of winners[2i] and
	// winners[2i+1], and the second half the nodes themselves. -1 is none.
	winners []int32
}

func (c *scoreCache) place(p *Plugin, cluster *Cluster, request *Request, legal NodeSet, count int) (answer Answer, err error) {
	if len(c.changes) > 16*len(cluster.Nodes) {
		c.rankings, c.changes = nil, c.changes[:0]
	}
	c.changes = append(c.changes, cluster.Changed...)
	r := c.ranking(request, len(cluster.Nodes))
	rescore := func(node *Node, isLegal bool) {
		score, accepted := 0.0, isLegal && (p.Filter == nil || p.Filter(&r.request, node))
		if accepted && p.Score != nil {
			score = p.Score(&r.request, node)
		}
		if r.enter(node.ID, score, accepted); math.IsNaN(score) {
			err = errors.New("its score for " + node.Name + " is NaN")
		}
	}
	r.catchUp(c.changes, legal, func(id int) { rescore(&cluster.Nodes[id], legal.Has(id)) })

	// Further containers are placed on copies of the nodes, which the next call scores afresh.
	var filled []Node
	for best := int(r.winners[1]); best >= 0 && err == nil; best = int(r.winners[1]) {
		if answer.Choices = append(answer.Choices, Choice{Index: best, Score: r.scores[best]}); len(answer.Choices) >= count {
			break
		}
		i := slices.IndexFunc(filled, func(node Node) bool { return node.ID == best })
		if i < 0 {
			i, filled = len(filled), append(filled, cluster.Nodes[best])
			filled[i].Free, c.changes = slices.Clone(filled[i].Free), append(c.changes, best)
		}
		rescore(&filled[i], take(&filled[i], request.Size, cluster.Counted))
	}
	if len(answer.Choices) == 0 {
		answer.Reason = "its filter passes none"
	}
	return answer, err
}

// take starts a container on a node, and reports whether another would fit.
func take(node *Node, size Resources, counted int) (fits bool) {
	node.Containers++
	fits = true
	for i, amount := range size {
		node.Free[i] -= amount
		fits = fits && (i >= counted || amount <= node.Free[i])
	}
	return fits
}

func (c *scoreCache) ranking(request *Request, nodes int) *ranking {
	i := slices.IndexFunc(c.rankings, func(r *ranking) bool {
		return slices.Equal(r.request.Size, request.Size) && r.request.AM == request.AM &&
			slices.Equal(r.request.Hosts, request.Hosts) && slices.Equal(r.request.Racks, request.Racks)
	})
	if i < 0 {
		own := Request{Size: slices.Clone(request.Size), AM: request.AM, Hosts: slices.Clone(request.Hosts), Racks: slices.Clone(request.Racks)}
		c.rankings = append(c.rankings[:min(len(c.rankings), keptRankings-1)], &ranking{request: own})
		i = len(c.rankings) - 1
	}
	r := c.rankings[i]
	copy(c.rankings[1:], c.rankings[:i])
	if c.rankings[0] = r; len(r.scores) <= nodes || len(c.changes)-r.seen > nodes {
		places := 1 << bits.Len(uint(nodes))
		r.scores, r.winners, r.legal, r.seen = make([]float64, places), slices.Repeat([]int32{-1}, 2*places), nil, len(c.changes)
	}
	return r
}

// catchUp rescores each node that has changed, or has become legal or illegal.
func (r *ranking) catchUp(changes []int, legal NodeSet, rescore func(id int)) {
	for _, id := range changes[r.seen:] {
		if r.legal.Has(id) {
			r.legal.Set(id, false)
			r.enter(id, 0, false)
		}
	}
	r.seen = len(changes)
	for len(r.legal) < len(legal) {
		r.legal = append(r.legal, 0)
	}
	for w, before := range r.legal {
		if r.legal[w] = 0; w < len(legal) {
			r.legal[w] = legal[w]
		}
		for differ := before ^ r.legal[w]; differ != 0; differ &= differ - 1 {
			rescore(w<<6 + bits.TrailingZeros64(differ))
		}
	}
}

// enter adds a node to the tree, or removes it, and updates the winners above it.
func (r *ranking) enter(id int, score float64, accepted bool) {
	i := len(r.scores) + id
	if r.scores[id], r.winners[i] = score, -1; accepted {
		r.winners[i] = int32(id)
	}
	for i >>= 1; i > 0; i >>= 1 {
		winner, other := r.winners[2*i], r.winners[2*i+1]
		if winner < 0 || other >= 0 && r.scores[other] > r.scores[winner] {
			winner = other
		}
		if r.winners[i] == winner && winner != int32(id) {
			return
		}
		r.winners[i] = winner
	}
}
