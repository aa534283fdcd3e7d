package fair

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/rest"
	"github.com/fairground-sim/fairground/core/report/yarnview"
)

// View implements rest.Viewer (FairSchedulerInfo).
func (s *Scheduler) View(queueCounts rest.QueueCounts) yarnview.SchedulerInfo {
	return yarnview.SchedulerInfo{Type: "fairScheduler", RootQueue: new(s.viewQueue(s.root, queueCounts))}
}

// Available implements rest.Viewer.
func (s *Scheduler) Available() resource.Vector { return s.free() }

// standardPart drops the custom resources, as YARN does from a parent's demand and from what is reserved.
func standardPart(v resource.Vector) resource.Vector {
	return resource.Vector{resource.Memory: v[resource.Memory], resource.VCores: v[resource.VCores]}
}

func (s *Scheduler) viewQueue(q *queue, queueCounts rest.QueueCounts) yarnview.FairSchedulerQueueInfo {
	usage, count := &q.simQueue.Usage[0], queueCounts[q.simQueue]
	view := func(amount resource.Vector) yarnview.ResourceInfo { return rest.ViewOf(s.sim.State, amount) }
	info := yarnview.FairSchedulerQueueInfo{
		QueueName:           q.path,
		Preemptable:         !q.preemption.Protected,
		MaxApps:             q.apps.Limit,
		SchedulingPolicy:    [...]string{config.Fair: "fair", config.DRF: "DRF", config.FIFO: "FIFO"}[q.policy],
		MinResources:        view(usage.Guaranteed),
		MaxResources:        view(resource.Min(q.max, s.sim.Total)),
		ClusterResources:    view(s.sim.Total),
		UsedResources:       view(q.used),
		ReservedResources:   view(standardPart(usage.Reserved)),
		DemandResources:     view(standardPart(q.demand)),
		FairResources:       view(q.fairShare),
		SteadyFairResources: view(q.steadyFairShare),
		AMUsedResources:     view(q.amUsed),
		AMMaxResources:      view(resource.Vector{}),
		PendingContainers:   count.Pending,
		AllocatedContainers: count.Allocated,
		ReservedContainers:  count.Reserved,
	}
	if q.isLeaf {
		info.Type = "fairSchedulerLeafQueueInfo"
		info.DemandResources = view(q.demand)
		info.AMMaxResources = view(s.AMLimit(q.simQueue, 0))
		info.NumPendingApps, info.NumActiveApps = &count.Unstarted, &count.Started
	}
	if q.conf.Reservable {
		// YARN hides the children of a reservable queue, and leaves this flag unset.
		info.Preemptable = false
		return info
	}
	var children []yarnview.FairSchedulerQueueInfo
	for _, child := range q.children {
		children = append(children, s.viewQueue(child, queueCounts))
	}
	if children != nil {
		info.ChildQueues = &yarnview.FairSchedulerQueueInfoList{Queue: children}
	}
	return info
}
