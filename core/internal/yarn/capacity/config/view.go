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

// View fills in the part of the REST view that follows from the settings alone.
func (q *Queue) View() yarnview.CapacitySchedulerQueueInfo {
	own := q.ViewOn("")
	creationMethods := [...]string{listed: "static", flexible: "dynamicFlexible", managed: "dynamicLegacy", reserved: "static"}
	info := yarnview.CapacitySchedulerQueueInfo{
		QueuePath: q.Path, QueueName: q.name, State: "RUNNING", IsAbsoluteResource: q.absolute,
		Capacity: own.Capacity, MaxCapacity: own.MaxCapacity, Weight: own.Weight, NormalizedWeight: own.NormalizedWeight,
		AbsoluteCapacity: own.AbsoluteCapacity, AbsoluteMaxCapacity: own.AbsoluteMaxCapacity,
		NodeLabels: slices.Sorted(slices.Values(q.labels)), DefaultNodeLabelExpression: q.DefaultLabel,
		MaxParallelApps: q.MaxParallelApps, QueuePriority: q.Priority, QueueType: "parent", OrderingPolicyInfo: "utilization",
		AutoCreationEligibility: "off", CreationMethod: creationMethods[q.origin],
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
	info.Type = "capacitySchedulerLeafQueueInfo"
	info.QueueType = "leaf"
	info.OrderingPolicyInfo = "fifo"
	if q.FairOrder {
		info.OrderingPolicyInfo = "fair"
	}
	info.MaxApplications = new(q.MaxApps)
	info.MaxApplicationsPerUser = new(q.MaxUserApps)
	info.UserLimit = new(Decimal(q.UserLimitPercent))
	info.UserLimitFactor = new(Decimal(q.UserLimitFactor))
	info.PreemptionDisabled = new(q.NoPreemption)
	info.IntraQueuePreemptionDisabled = new(q.NoIntraPreemption)
	info.DefaultPriority = new(q.defaultPriority)
	info.IsAutoCreatedLeafQueue = new(q.Managed())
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
