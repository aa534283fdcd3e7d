package workload

import "github.com/fairground-sim/fairground/core/scenario"

// What a cloud's autoscaler is taken to do, when nothing is said.
const (
	defaultScaleDelayMs = 5 * 60_000
	defaultScaleIdleMs  = 10 * 60_000
)

// startingCount is how many nodes of a group are there at first.
func startingCount(group *scenario.NodeGroup) *int {
	if group.Autoscale != nil && group.Count == nil {
		return &group.Autoscale.Min
	}
	return group.Count
}

// addPools adds the nodes that each autoscaling group may grow by.
func (b *Builder) addPools() {
	for _, group := range b.scenario.Nodes {
		scale := group.Autoscale
		if scale == nil {
			continue
		}
		count := *startingCount(&group)
		if scale.Min < 0 || count < scale.Min || count > scale.Max || scale.Max < 1 {
			b.findings.Errorf(group.Source, "bad-value", "to autoscale, %q needs 0 ≤ min ≤ count ≤ max, and a max of at least 1", group.Name)
			continue
		}
		first := len(b.Plan.Nodes)
		group.Count = &scale.Max
		b.addNodeGroup(group, count)
		if b.stagger(first); b.findings.Failed() {
			return
		}
		pool := Pool{Min: int64(scale.Min), DelayMs: valueOr(scale.Delay, defaultScaleDelayMs), IdleMs: valueOr(scale.IdleTimeout, defaultScaleIdleMs)}
		for i := range scale.Max {
			pool.Nodes = append(pool.Nodes, b.nodes[copyName(group.Name, group.Count, i)])
		}
		b.Plan.Pools = append(b.Plan.Pools, pool)
	}
}
