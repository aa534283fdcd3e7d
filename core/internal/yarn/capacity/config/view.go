package config

import (
	"slices"
	"strconv"

	"github.com/fairground-sim/fairground/core/report/yarnview"
)

// Decimal gives the number that Java prints for a float.
func Decimal(f float32) float64 {
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(float64(f), 'g', -1, 32), 64)
	return shortest
}

// Percent writes a fraction as YARN's REST API does.
func Percent(fraction float32) float64 { return Decimal(float32(fraction * 100)) }

// View fills in what the settings alone say of the queue.
func (q *Queue) View() yarnview.CapacitySchedulerQueueInfo {
	own := q.ViewOn("")
	info := yarnview.CapacitySchedulerQueueInfo{
		QueuePath: q.Path, QueueName: q.name, State: "RUNNING", IsAbsoluteResource: q.absolute,
		Capacity: own.Capacity, MaxCapacity: own.MaxCapacity, Weight: own.Weight, NormalizedWeight: own.NormalizedWeight,
		AbsoluteCapacity: own.AbsoluteCapacity, AbsoluteMaxCapacity: own.AbsoluteMaxCapacity,
		MaxParallelApps: q.MaxParallelApps, NodeLabels: slices.Sorted(slices.Values(q.labels)), DefaultNodeLabelExpression: q.DefaultLabel,
		QueuePriority: q.Priority, QueueType: "parent", OrderingPolicyInfo: "utilization", AutoCreationEligibility: "off",
		CreationMethod: [...]string{listed: "static", flexible: "dynamicFlexible", managed: "dynamicLegacy", reserved: "static"}[q.origin],
	}
	if q.Stopped {
		info.State = "STOPPED"
	}
	if q.Leaf {
		q.viewLeaf(&info)
		return info
	}
	if q.ByPriority {
		info.OrderingPolicyInfo = "priority-utilization"
	}
	if q.template != nil {
		info.AutoCreationEligibility = "legacy"
	} else if q.createsFlexibly {
		info.AutoCreationEligibility = "flexible"
	}
	return info
}

func (q *Queue) viewLeaf(info *yarnview.CapacitySchedulerQueueInfo) {
	info.Type, info.QueueType, info.OrderingPolicyInfo = "capacitySchedulerLeafQueueInfo", "leaf", "fifo"
	if q.FairOrder {
		info.OrderingPolicyInfo = "fair"
	}
	info.MaxApplications, info.MaxApplicationsPerUser = new(q.MaxApps), new(q.MaxUserApps)
	info.UserLimit, info.UserLimitFactor = new(Decimal(q.UserLimitPercent)), new(Decimal(q.UserLimitFactor))
	info.PreemptionDisabled, info.IntraQueuePreemptionDisabled = new(q.NoPreemption), new(q.NoIntraPreemption)
	info.DefaultPriority, info.IsAutoCreatedLeafQueue = new(q.defaultPriority), new(q.Managed())
}

// ViewOn gives the queue's fractions of one label.
func (q *Queue) ViewOn(label string) yarnview.PartitionQueueCapacitiesInfo {
	s := q.on(label)
	maximum := s.maximum
	if maximum < 1e-8 || maximum > 1 {
		maximum = 1
	}
	return yarnview.PartitionQueueCapacitiesInfo{
		PartitionName: label, Capacity: Percent(s.capacity), MaxCapacity: Percent(maximum),
		AbsoluteCapacity: Percent(min(s.absolute, 1)), AbsoluteMaxCapacity: Percent(min(s.absoluteMax, 1)),
		Weight: Decimal(s.weight), NormalizedWeight: Decimal(s.normalizedWeight),
	}
}
