package strategy

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
)

// Topography groups the supervisors by rack and host, in the order of Storm's hash tables
// (Cluster.getNetworkTopography). It is valid until a node is added, lost or blacklisted.
type Topography struct {
	// Nodes lists the supervisors that are present, blacklisted or not.
	Nodes []*cluster.Node

	// The groups hold only the usable supervisors.
	root   *group
	groups []*group
	hosts  map[string]*group
	// leaves is indexed by node, and is nil for a node that is not usable.
	leaves []*group
	// sorts counts the calls of nodeSorter.sort, over all searches.
	sorts int
}

// group is the whole cluster, a rack, a host or a supervisor (ObjectResourcesItem).
type group struct {
	name   string
	parent *group
	// members are the groups one level down, and nodes are all the supervisors below.
	// Both are in the order in which Storm sums them.
	members []*group
	nodes   []*cluster.Node
	// nameOrder is its position by name among the members of its parent.
	nameOrder int

	// free sums the nodes, unless stale is set.
	free  resources.Vector
	stale bool
	// executors counts those of the topology being placed, as of the latest sort.
	executors int
	// meanShare and leastShare are percentages of what its parent has free.
	meanShare, leastShare float64
	// sorted holds the members, best first, as of the sort whose number is sortedAt.
	sorted   []*group
	sortedAt int
}

// NewTopography groups a cluster's nodes.
func NewTopography(nodes []*cluster.Node) *Topography {
	t := &Topography{root: &group{}, hosts: map[string]*group{}, leaves: make([]*group, len(nodes))}
	hash := func(n *cluster.Node) int32 { return n.Hash }
	t.Nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *cluster.Node) bool { return !n.Present })
	t.Nodes = java.MapOrder(t.Nodes, java.DefaultCapacity, hash)
	t.Nodes = java.MapOrder(t.Nodes, java.PutAllCapacity(len(t.Nodes)), hash)

	racks := map[string]*group{}
	for _, n := range java.MapOrder(t.Nodes, java.DefaultCapacity, hash) {
		if n.Blacklisted {
			continue
		}
		if racks[n.Rack] == nil {
			racks[n.Rack] = t.addGroup(t.root, n.Rack)
		}
		if t.hosts[n.Host] == nil {
			t.hosts[n.Host] = t.addGroup(racks[n.Rack], n.Host)
		}
		leaf := t.addGroup(t.hosts[n.Host], n.Name)
		leaf.nodes = []*cluster.Node{n}
		t.leaves[n.Index] = leaf
	}
	// Storm's table of racks puts a new key at the head of its bucket.
	slices.Reverse(t.root.members)
	const racksAndHosts = 2
	t.root.arrange(racksAndHosts)
	return t
}

func (t *Topography) addGroup(parent *group, name string) *group {
	g := &group{name: name, parent: parent}
	parent.members = append(parent.members, g)
	t.groups = append(t.groups, g)
	return g
}

// arrange orders the groups below g. Storm keeps the first hashedLevels levels in hash tables.
func (g *group) arrange(hashedLevels int) {
	if hashedLevels > 0 {
		g.members = java.MapOrder(g.members, java.DefaultCapacity, func(m *group) int32 { return java.StringHash(m.name) })
	}
	for _, m := range g.members {
		m.arrange(hashedLevels - 1)
		g.nodes = append(g.nodes, m.nodes...)
	}
	g.sorted = slices.SortedFunc(slices.Values(g.members), func(a, b *group) int { return java.CompareUTF16(a.name, b.name) })
	for i, m := range g.sorted {
		m.nameOrder = i
	}
}
