package strategy

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/status"
	"github.com/fairground-sim/fairground/core/report"
)

const failOtherPrefix = "Status: FAIL_OTHER error message: "

// checkFeasibility makes the checks that come before a search
// (BaseResourceAwareStrategy.checkSchedulingFeasibility). It returns nil if all pass.
func checkFeasibility(env Env, t *cluster.Topology) *Result {
	nodes, executors := len(env.Topography.Nodes), t.Unplaced()
	switch {
	case nodes == 0:
		why := status.Because(report.OutOfSlots, "the cluster has no supervisor")
		why.AddShortfall("slots", 1, 0, "")
		why.Text = "No available nodes to schedule tasks on!"
		return &Result{Outcome: NotEnoughResources, Status: why}
	case !t.HasSpouts():
		why := status.Because(report.NoSpout, "it has no spout: every component has inputs")
		why.Text = "Status: FAIL_INVALID_TOPOLOGY error message: Cannot find a Spout!"
		return &Result{Outcome: OtherFailure, Status: why}
	case executors >= t.MaxStates:
		needed := executors + 1
		why := status.Because(report.SearchLimit,
			"it has %d executors to place, for which Storm wants a search limit of %d states; the limit is %d, which is %d short (%s)",
			executors, needed, t.MaxStates, needed-t.MaxStates, env.Cluster.Setup.SearchLimitKey(&t.Options))
		why.AddShortfall("states", float64(needed), float64(t.MaxStates), "")
		// The misspelling is Storm's.
		why.Text = failOtherPrefix +
			fmt.Sprintf("Unassignerd Executor count (%d) is greater than searchable state count %d", executors, t.MaxStates)
		return &Result{Outcome: OtherFailure, Status: why}
	}
	return checkCoLocationLimits(t, nodes)
}

// checkCoLocationLimits follows ConstraintSolverStrategy.isSchedulingFeasible, whose product can overflow 32 bits.
func checkCoLocationLimits(t *cluster.Topology, nodes int) *Result {
	for _, c := range t.Components {
		if c.MaxPerNode == 0 || int32(c.Executors) <= int32(nodes*c.MaxPerNode) {
			continue
		}
		needed := (c.Executors + c.MaxPerNode - 1) / c.MaxPerNode
		why := status.Because(report.Constraint, "%s has %d executors and allows %d on a node, so it needs %d nodes; the cluster has %d",
			c.Name, c.Executors, c.MaxPerNode, needed, nodes)
		why.AddShortfall("nodes", float64(needed), float64(nodes), "")
		why.Text = failOtherPrefix + "Scheduling not feasible!"
		return &Result{Outcome: OtherFailure, Status: why}
	}
	return nil
}
