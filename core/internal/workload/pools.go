package workload

import "github.com/fairground-sim/fairground/core/scenario"

// The defaults for a node group that autoscales.
const (
	defaultScaleDelayMs = 5 * 60_000
	defaultScaleIdleMs  = 10 * 60_000
)

// startingCount is how many nodes of a group exist at the start.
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
			b.findings.Errorf(group.Source, "bad-value",
				"to autoscale, %q needs 0 ≤ min ≤ count ≤ max, and a max of at least 1", group.Name)
			continue
		}
		first := len(b.Spec.Nodes)
		group.Count = &scale.Max
		b.addNodeGroup(group, count)
		b.spreadHeartbeats(first)
		if b.findings.Failed() {
			return
		}
		pool := Pool{
			Min:     int64(scale.Min),
			DelayMs: valueOr(scale.Delay, defaultScaleDelayMs),
			IdleMs:  valueOr(scale.IdleTimeout, defaultScaleIdleMs),
		}
		for i := range scale.Max {
			pool.Nodes = append(pool.Nodes, b.nodes[copyName(group.Name, group.Count, i)])
		}
		b.Spec.Pools = append(b.Spec.Pools, pool)
	}
}
