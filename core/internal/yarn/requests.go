package yarn

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// ClusterMaxAllocation is the largest container that may be asked for now, as in
// ClusterNodeTracker.getMaxAllowedAllocation. Once the nodes have had time to register, it is no more than the
// largest node has.
func (set *Settings) ClusterMaxAllocation(s *sim.Sim) resource.Vector {
	if s.Now() <= set.MaxAllocationWaitMs || s.NodeCount == 0 {
		return set.MaxAllocation
	}
	return resource.Min(set.MaxAllocation, s.Largest)
}

// CheckSize refuses a stage that asks for more than maximum, as SchedulerUtils.validateResourceRequest does. Every
// resource is checked, even one that the scheduler ignores.
func CheckSize(s *sim.Sim, stage *workload.Stage, maximum *resource.Vector) *sim.Refusal {
	for i, t := range s.Spec.Types {
		if stage.Size[i] <= maximum[i] {
			continue
		}
		cause := ""
		if s.NodeCount > 0 && maximum[i] == s.Largest[i] {
			cause = ", all that the largest node has"
		}
		return sim.Refuse(report.AboveMaxAllocation, "%s asks for %s, and the maximum allocation is %s%s",
			stageName(stage), t.Format(stage.Size[i]), t.Format(maximum[i]), cause)
	}
	return nil
}

func stageName(stage *workload.Stage) string {
	if stage.Name == "" {
		return "a task"
	}
	return "its " + stage.Name + " container"
}

// Locality is a node's locality for an ask, like YARN's NodeType.
type Locality int

// These stand for NODE_LOCAL, RACK_LOCAL and OFF_SWITCH.
const (
	NodeLocal Locality = iota
	RackLocal
	OffSwitch
)

// LocalityOf is OffRack for an ask that may run anywhere.
func LocalityOf(ask *cluster.Ask, node *cluster.Node) Locality {
	wanted := ask.Spec.Locality
	switch {
	case wanted == nil:
		return OffSwitch
	case wanted.Hosts[node.Index]:
		return NodeLocal
	case wanted.Racks[node.Spec.Rack]:
		return RackLocal
	}
	return OffSwitch
}
