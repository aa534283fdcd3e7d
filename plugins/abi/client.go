package abi

import (
	"errors"

	"github.com/fairground-sim/fairground/core/policy"
)

// Client encodes the simulator's calls to a plugin. It implements the three policies.
type Client struct {
	call        func(hook string, input []byte) ([]byte, error)
	input       writer
	sentCluster bool

	asks, members recallWriter
}

// NewClient returns a Client that reaches one instance of a plugin through call.
func NewClient(call func(hook string, input []byte) (output []byte, err error)) *Client {
	return &Client{call: call}
}

// Place implements policy.Placement.
func (c *Client) Place(cluster *policy.Cluster, ask *policy.Ask, legal policy.NodeSet, count int) (policy.Answer, error) {
	w := c.begin(cluster)
	w.ask(ask)
	w.float(ask.Fullness)
	w.int(count)
	w.int(len(legal))
	for _, word := range legal {
		w.word(word)
	}
	return c.answer(Place)
}

// Pick implements policy.Pick.
func (c *Client) Pick(cluster *policy.Cluster, node *policy.Node, asks []policy.Ask) (policy.Answer, error) {
	w := c.begin(cluster)
	w.int(node.ID)
	c.asks.begin(w, len(asks))
	for i := range asks {
		c.asks.write(w, i, func() { w.ask(&asks[i]) })
		w.float(asks[i].Fullness)
	}
	return c.answer(Pick)
}

// Share implements policy.Share.
func (c *Client) Share(cluster *policy.Cluster, members []policy.Member) ([]policy.Resources, error) {
	w := c.begin(cluster)
	c.members.begin(w, len(members))
	for i := range members {
		c.members.write(w, i, func() { w.member(&members[i]) })
		w.int(members[i].Parent)
	}
	output, err := c.call(Share, c.input)
	if err != nil {
		return nil, err
	}
	r := reader{rest: output}
	shares := make([]policy.Resources, len(members))
	for i := range shares {
		shares[i] = r.amounts(len(cluster.Resources), nil)
	}
	return shares, malformed(r.end())
}

func (c *Client) begin(cluster *policy.Cluster) *writer {
	c.input = c.input[:0]
	w := &c.input
	w.long(cluster.TimeMs)
	if w.bool(!c.sentCluster); !c.sentCluster {
		c.sentCluster = true
		w.text(cluster.Scheduler)
		w.texts(cluster.Resources)
		w.int(cluster.Counted)
	}
	w.amounts(cluster.Total)
	w.int(len(cluster.Changed))
	for _, id := range cluster.Changed {
		w.node(&cluster.Nodes[id])
	}
	return w
}

func (c *Client) answer(hook string) (policy.Answer, error) {
	output, err := c.call(hook, c.input)
	if err != nil {
		return policy.Answer{}, err
	}
	r := reader{rest: output}
	answer := r.answer()
	return answer, malformed(r.end())
}

func malformed(err error) error {
	if err == nil {
		return nil
	}
	return errors.New("its answer cannot be read: " + err.Error())
}

// recallWriter writes a list in which a record that was also in the hook's last call
// is replaced by its index there.
type recallWriter struct{ last, this map[string]int }

func (l *recallWriter) begin(w *writer, length int) {
	l.last, l.this = l.this, make(map[string]int, length)
	w.int(length)
}

func (l *recallWriter) write(w *writer, index int, record func()) {
	start := len(*w)
	w.int(-1)
	record()
	written := string((*w)[start:])
	l.this[written] = index
	if before, known := l.last[written]; known {
		*w = (*w)[:start]
		w.int(before)
	}
}
