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
func (s *Scheduler) View(census rest.Census) yarnview.SchedulerInfo {
	root := s.viewQueue(s.root, census)
	return yarnview.SchedulerInfo{
		Type: "capacityScheduler", QueueName: root.QueueName, QueuePath: root.QueuePath,
		Capacity: &root.Capacity, UsedCapacity: &root.UsedCapacity, MaxCapacity: &root.MaxCapacity,
		Capacities: &root.Capacities, Queues: root.Queues,
	}
}

// Available implements rest.Viewer. It is nothing at all once the calculator finds the root full.
func (s *Scheduler) Available() resource.Vector {
	usage := &s.root.state.Usage[0]
	if s.calc.Compare(&s.sim.Total, &usage.Guaranteed, &usage.Used) <= 0 {
		return resource.Vector{}
	}
	return resource.Max(resource.Diff(usage.Guaranteed, usage.Used), resource.Vector{})
}

func (s *Scheduler) viewQueue(q *queue, census rest.Census) yarnview.CapacitySchedulerQueueInfo {
	info, count, view := q.conf.View(), census[q.state], s.viewOf
	for partition := range q.partitions {
		s.viewPartition(&info, q, partition)
	}
	own := &info.Capacities.ByPartition[0]
	info.UsedCapacity, info.AbsoluteUsedCapacity = own.UsedCapacity, own.AbsoluteUsedCapacity
	info.MinEffectiveCapacity, info.MaxEffectiveCapacity = own.EffectiveMinResource, own.EffectiveMaxResource
	info.ResourcesUsed, info.MaximumAllocation = view(q.state.Usage[0].Used), view(q.conf.MaxAllocation)
	info.AllocatedContainers, info.ReservedContainers, info.PendingContainers = count.Allocated, count.Reserved, count.Pending
	if info.NumApplications = count.Started + count.Unstarted; q.conf.Stopped && info.NumApplications > 0 {
		info.State = "DRAINING"
	}
	if q.conf.Leaf {
		info.NumActiveApplications, info.NumPendingApplications, info.NumContainers = new(len(q.active)), new(len(q.pending)), &count.Anywhere
		info.AMResourceLimit, info.UsedAMResource, info.Users = new(view(q.partitions[0].amLimit)), new(view(q.partitions[0].amUsed)), s.viewUsers(q)
		return info
	}
	info.Queues = &yarnview.CapacitySchedulerQueueInfoList{}
	for _, leaves := range []bool{true, false} {
		for _, child := range q.children {
			if child.conf.Leaf == leaves {
				info.Queues.Queue = append(info.Queues.Queue, s.viewQueue(child, census))
			}
		}
	}
	return info
}

func (s *Scheduler) viewPartition(info *yarnview.CapacitySchedulerQueueInfo, q *queue, partition int) {
	quota, usage, own, view := &q.conf.Quotas[partition], &q.state.Usage[partition], &q.partitions[partition], s.viewOf
	label, total := s.sim.Plan.Partitions[partition].Label, &s.sim.Partitions[partition]
	if s.sim.Plan.Partitions[partition].Absent || !quota.Accessible && !usage.Touched {
		return
	}
	capacities := q.conf.ViewOn(label)
	capacities.EffectiveMinResource, capacities.EffectiveMaxResource = view(quota.Min), view(quota.Max)
	if q.conf.Leaf {
		capacities.MaxAMLimitPercentage = config.Percent(quota.AMFraction)
	}
	if !total.IsZero() {
		capacities.UsedCapacity = config.Percent(s.usedCapacity(q, partition))
		capacities.AbsoluteUsedCapacity = config.Percent(min(s.calc.Divide(total, &usage.Used, total), 1))
	}
	info.Capacities.ByPartition = append(info.Capacities.ByPartition, capacities)
	held := yarnview.PartitionResourcesInfo{PartitionName: label, Used: view(usage.Used), Reserved: view(usage.Reserved), Pending: view(resource.Sum(usage.Pending, own.leakedPending))}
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
