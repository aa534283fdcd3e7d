package cluster

import "github.com/fairground-sim/fairground/core/internal/affinity"

// tagged names the containers with one tag, of one app or of all, on one node or in one rack.
type tagged struct {
	tag       string
	app, node int
	rack      string
}

const anyone = -1

func taggedAt(tag string, app int, node *Node, onRack bool) tagged {
	if onRack {
		return tagged{tag, app, anyone, node.Spec.Rack}
	}
	return tagged{tag: tag, app: app, node: node.Index}
}

func (s *State) postTags(c *Container, change int) {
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
				key := taggedAt(tag, app, c.Node, onRack)
				if s.tags[key] += change; s.tags[key] == 0 {
					delete(s.tags, key)
				}
			}
		}
	}
}

// Forbids returns the part of an ask's constraint that keeps it off a node, or nil.
func (s *State) Forbids(ask *Ask, node *Node) *affinity.Constraint {
	if request := ask.Spec.Request; request == nil || request.Constraint == nil {
		return nil
	}
	return ask.Spec.Request.Constraint.Broken(func(target affinity.Target, onRack bool) int {
		own, all := s.tags[taggedAt(target.Tag, ask.App.Index, node, onRack)], s.tags[taggedAt(target.Tag, anyone, node, onRack)]
		return [...]int{affinity.Self: own, affinity.NotSelf: all - own, affinity.All: all}[target.Namespace]
	})
}
