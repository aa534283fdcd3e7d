package abi

import (
	"errors"

	"github.com/fairground-sim/fairground/core/policy"
)

// Server decodes those calls inside the plugin. Each method takes a hook's input, and
// returns an output that is valid until the next call. The zero Server is ready.
type Server struct {
	cluster policy.Cluster
	ask     policy.Ask
	legal   policy.NodeSet
	asks    []policy.Ask
	members []policy.Member
	output  writer
}

// Place answers the hook of that name.
func (s *Server) Place(with policy.Placement, input []byte) ([]byte, error) {
	r := s.begin(input)
	r.ask(&s.ask, len(s.cluster.Resources))
	s.ask.Fullness = r.float()
	count := r.int()
	s.legal = s.legal[:0]
	for range r.count(1) {
		s.legal = append(s.legal, r.word())
	}
	for w := len(s.cluster.Nodes) >> 6; w < len(s.legal); w++ {
		if s.legal[w]>>max(0, len(s.cluster.Nodes)-w<<6) != 0 {
			r.fail(errRange)
		}
	}
	if err := r.end(); err != nil {
		return nil, unreadable(err)
	}
	return s.answer(with.Place(&s.cluster, &s.ask, s.legal, count))
}

// Pick answers the hook of that name.
func (s *Server) Pick(with policy.Pick, input []byte) ([]byte, error) {
	r := s.begin(input)
	node := r.within(0, len(s.cluster.Nodes))
	asks := make([]policy.Ask, r.count(2))
	for i := range asks {
		if before := r.within(-1, len(s.asks)); before >= 0 {
			asks[i] = s.asks[before]
		} else {
			r.ask(&asks[i], len(s.cluster.Resources))
		}
		asks[i].Fullness = r.float()
	}
	if err := r.end(); err != nil {
		return nil, unreadable(err)
	}
	s.asks = asks
	return s.answer(with.Pick(&s.cluster, &s.cluster.Nodes[node], asks))
}

// Share answers the hook of that name.
func (s *Server) Share(with policy.Share, input []byte) ([]byte, error) {
	r := s.begin(input)
	members := make([]policy.Member, r.count(2))
	for i := range members {
		if before := r.within(-1, len(s.members)); before >= 0 {
			members[i] = s.members[before]
		} else {
			r.member(&members[i], len(s.cluster.Resources))
		}
		members[i].Parent = r.within(-1, i)
	}
	if err := r.end(); err != nil {
		return nil, unreadable(err)
	}
	s.members = members
	shares, err := with.Share(&s.cluster, members)
	for _, share := range shares {
		s.output.amounts(share)
	}
	return s.output, err
}

// begin brings the cluster up to date.
func (s *Server) begin(input []byte) *reader {
	r, c := &reader{rest: input}, &s.cluster
	s.output = s.output[:0]
	if c.TimeMs = r.long(); r.bool() {
		*c = policy.Cluster{TimeMs: c.TimeMs, Scheduler: r.text(""), Resources: r.texts()}
		c.Counted = r.within(0, len(c.Resources)+1)
	}
	c.Total, c.Changed = r.amounts(len(c.Resources), c.Total), c.Changed[:0]
	for range r.count(1) {
		// A node that joins takes the next ID.
		id := r.within(0, len(c.Nodes)+1)
		if id == len(c.Nodes) {
			c.Nodes = append(c.Nodes, policy.Node{ID: id})
		}
		r.node(&c.Nodes[id], len(c.Resources))
		c.Changed = append(c.Changed, id)
	}
	return r
}

func (s *Server) answer(answer policy.Answer, err error) ([]byte, error) {
	s.output.answer(&answer)
	return s.output, err
}

func unreadable(err error) error { return errors.New("the call cannot be read: " + err.Error()) }
