package cluster

import "github.com/fairground-sim/fairground/core/internal/affinity"

// tagKey identifies a count of containers with one allocation tag: of one app or of all, on one node or in one rack.
// AllocationTagsManager keeps the same counts.
type tagKey struct {
	tag       string
	app, node int
	rack      string
}

const anyone = -1

func tagKeyAt(tag string, app int, node *Node, onRack bool) tagKey {
	if onRack {
		return tagKey{tag, app, anyone, node.Spec.Rack}
	}
	return tagKey{tag: tag, app: app, node: node.Index}
}

func (s *State) countTags(c *Container, change int) {
	request := c.Ask.Spec.Request
	if request == nil {
		return
	}
	for _, tag := range request.Tags {
		for _, onRack := range []bool{false, true} {
			// YARN has forgotten a lost node's rack by now, so the rack keeps its tags for good.
			if onRack && c.Node.Lost {
				continue
			}
			for _, app := range []int{c.App.Index, anyone} {
				key := tagKeyAt(tag, app, c.Node, onRack)
				s.tags[key] += change
				if s.tags[key] == 0 {
					delete(s.tags, key)
				}
			}
		}
	}
}

// Forbids returns the part of an ask's placement constraint that keeps it off a node, or nil. It follows
// PlacementConstraintsUtil.canSatisfyConstraints.
func (s *State) Forbids(ask *Ask, node *Node) *affinity.Constraint {
	request := ask.Spec.Request
	if request == nil || request.Constraint == nil {
		return nil
	}
	return ask.Spec.Request.Constraint.Broken(func(target affinity.Target, onRack bool) int {
		own, all := s.tags[tagKeyAt(target.Tag, ask.App.Index, node, onRack)], s.tags[tagKeyAt(target.Tag, anyone, node, onRack)]
		return [...]int{affinity.Self: own, affinity.NotSelf: all - own, affinity.All: all}[target.Namespace]
	})
}
