package capacity

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/rest"
	"github.com/fairground-sim/fairground/core/report/yarnview"
)

// View implements rest.Viewer.
func (s *Scheduler) View(queueCounts rest.QueueCounts) yarnview.SchedulerInfo {
	root := s.viewQueue(s.root, queueCounts)
	return yarnview.SchedulerInfo{
		Type: "capacityScheduler", QueueName: root.QueueName, QueuePath: root.QueuePath,
		Capacity: &root.Capacity, UsedCapacity: &root.UsedCapacity, MaxCapacity: &root.MaxCapacity,
		Capacities: &root.Capacities, Queues: root.Queues,
	}
}

// Available implements rest.Viewer. It is zero in every resource once the calculator finds the root full.
func (s *Scheduler) Available() resource.Vector {
	usage := &s.root.state.Usage[0]
	if s.calc.Compare(&s.sim.Total, &usage.Guaranteed, &usage.Used) <= 0 {
		return resource.Vector{}
	}
	return resource.Max(resource.Diff(usage.Guaranteed, usage.Used), resource.Vector{})
}

func (s *Scheduler) viewQueue(q *queue, queueCounts rest.QueueCounts) yarnview.CapacitySchedulerQueueInfo {
	info := q.conf.View()
	count := queueCounts[q.state]
	view := s.viewOf
	for partition := range q.partitions {
		s.viewPartition(&info, q, partition)
	}
	own := &info.Capacities.ByPartition[0]
	info.UsedCapacity = own.UsedCapacity
	info.AbsoluteUsedCapacity = own.AbsoluteUsedCapacity
	info.MinEffectiveCapacity = own.EffectiveMinResource
	info.MaxEffectiveCapacity = own.EffectiveMaxResource
	info.ResourcesUsed = view(q.state.Usage[0].Used)
	info.MaximumAllocation = view(q.conf.MaxAllocation)
	info.AllocatedContainers = count.Allocated
	info.ReservedContainers = count.Reserved
	info.PendingContainers = count.Pending
	info.NumApplications = count.Started + count.Unstarted
	if q.conf.Stopped && info.NumApplications > 0 {
		info.State = "DRAINING"
	}
	if q.conf.Leaf {
		info.NumActiveApplications = new(len(q.active))
		info.NumPendingApplications = new(len(q.pending))
		info.NumContainers = &count.Anywhere
		info.AMResourceLimit = new(view(q.partitions[0].amLimit))
		info.UsedAMResource = new(view(q.partitions[0].amUsed))
		info.Users = s.viewUsers(q)
		return info
	}
	info.Queues = &yarnview.CapacitySchedulerQueueInfoList{}
	for _, leaves := range []bool{true, false} {
		for _, child := range q.children {
			if child.conf.Leaf == leaves {
				info.Queues.Queue = append(info.Queues.Queue, s.viewQueue(child, queueCounts))
			}
		}
	}
	return info
}

func (s *Scheduler) viewPartition(info *yarnview.CapacitySchedulerQueueInfo, q *queue, partition int) {
	quota := &q.conf.Quotas[partition]
	usage := &q.state.Usage[partition]
	own := &q.partitions[partition]
	view := s.viewOf
	label := s.sim.Spec.Partitions[partition].Label
	total := &s.sim.Partitions[partition]
	if s.sim.Spec.Partitions[partition].Absent || !quota.Accessible && !usage.Touched {
		return
	}
	capacities := q.conf.ViewOn(label)
	capacities.EffectiveMinResource = view(quota.Min)
	capacities.EffectiveMaxResource = view(quota.Max)
	if q.conf.Leaf {
		capacities.MaxAMLimitPercentage = config.Percent(quota.AMFraction)
	}
	if !total.IsZero() {
		capacities.UsedCapacity = config.Percent(s.usedCapacity(q, partition))
		capacities.AbsoluteUsedCapacity = config.Percent(min(s.calc.Divide(total, &usage.Used, total), 1))
	}
	info.Capacities.ByPartition = append(info.Capacities.ByPartition, capacities)
	held := yarnview.PartitionResourcesInfo{
		PartitionName: label, Used: view(usage.Used), Reserved: view(usage.Reserved),
		Pending: view(resource.Sum(usage.Pending, own.leakedPending)),
	}
	if q.conf.Leaf {
		held.AMUsed, held.AMLimit = new(view(own.amUsed)), new(view(own.amLimit))
	}
	info.Resources.ByPartition = append(info.Resources.ByPartition, held)
}

func (s *Scheduler) viewUsers(q *queue) *yarnview.UsersInfo {
	var users []yarnview.UserInfo
	for _, u := range q.users {
		if !u.isPresent {
			continue
		}
		used := u.partitions[0].used
		for _, held := range u.partitions[1:] {
			used.Add(&held.used)
		}
		users = append(users, yarnview.UserInfo{
			Username: u.name, ResourcesUsed: s.viewOf(used), AMResourceUsed: s.viewOf(u.partitions[0].amUsed),
			NumPendingApplications: u.pendingApps, NumActiveApplications: u.activeApps, UserWeight: config.Decimal(u.weight),
		})
	}
	if users == nil {
		return nil
	}
	slices.SortFunc(users, func(a, b yarnview.UserInfo) int { return cmp.Compare(a.Username, b.Username) })
	return &yarnview.UsersInfo{User: users}
}

func (s *Scheduler) viewOf(amount resource.Vector) yarnview.ResourceInfo {
	return rest.ViewOf(s.sim.State, amount)
}
