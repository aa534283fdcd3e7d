package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// place is the cluster, a rack, a host or a supervisor.
type place struct {
	name   string
	parent *place
	// members are the places one level down, and nodes all the supervisors below.
	// Both are in the order in which Storm adds them up.
	members []*place
	nodes   []*node

	free  room
	stale bool
	// executors counts the topology's, as of the last ranking.
	executors int
	// mean and least are its shares of what its siblings have free; byName, its order among them.
	mean, least float64
	byName      int
	// ranked is the members, best first, as of the ranking numbered rankedIn.
	ranked   []*place
	rankedIn int
}

// layout is the nodes as Storm's tables hold them. It follows from which nodes are usable.
type layout struct {
	root *place
	// present has the blacklisted nodes too.
	present []*node
	hosts   map[string]*place
	// leaves parallels Run.nodes, and is nil for a node that is not usable.
	leaves   []*place
	places   []*place
	rankings int
}

func newLayout(nodes []*node) *layout {
	l := &layout{root: &place{}, hosts: map[string]*place{}, leaves: make([]*place, len(nodes))}
	l.present = slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !n.present })
	hash := func(n *node) int32 { return n.hash }
	l.present = java.MapOrder(java.MapOrder(l.present, java.DefaultCapacity, hash), java.PutAllCapacity(len(l.present)), hash)
	racks := map[string]*place{}
	for _, n := range java.MapOrder(l.present, java.DefaultCapacity, hash) {
		if n.blacklisted {
			continue
		}
		if racks[n.rack] == nil {
			racks[n.rack] = l.add(l.root, n.rack)
		}
		if l.hosts[n.host] == nil {
			l.hosts[n.host] = l.add(racks[n.rack], n.host)
		}
		l.leaves[n.index] = l.add(l.hosts[n.host], n.name)
		l.leaves[n.index].nodes = []*node{n}
	}
	// Storm's table of racks puts a new key at the head of its bucket.
	slices.Reverse(l.root.members)
	l.root.arrange(2)
	return l
}

func (l *layout) add(parent *place, name string) *place {
	p := &place{name: name, parent: parent}
	parent.members, l.places = append(parent.members, p), append(l.places, p)
	return p
}

// arrange orders the places below. The members of that many levels are kept in hash tables.
func (p *place) arrange(hashedLevels int) {
	if hashedLevels > 0 {
		p.members = java.MapOrder(p.members, java.DefaultCapacity, func(m *place) int32 { return java.StringHash(m.name) })
	}
	for _, m := range p.members {
		m.arrange(hashedLevels - 1)
		p.nodes = append(p.nodes, m.nodes...)
	}
	p.ranked = slices.SortedFunc(slices.Values(p.members), func(a, b *place) int { return java.CompareUTF16(a.name, b.name) })
	for i, m := range p.ranked {
		m.byName = i
	}
}
