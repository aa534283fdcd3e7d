package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/report/yarnview"
)

const hadoopVersion = "3.4.2"

// Viewer is a Scheduler that can show itself as YARN's REST API does. It changes nothing.
type Viewer interface {
	View(census Census) yarnview.SchedulerInfo
	// Available is what the metrics call free on the default partition.
	Available() resource.Vector
}

// Census counts what the books hold only as amounts, for each queue with its descendants.
type Census map[*Queue]Headcount

// Headcount is one queue's entry in a Census.
type Headcount struct {
	// Allocated, Reserved and Pending count the default partition's containers, as
	// YARN's metrics do. Anywhere counts the running and the reserved on all partitions.
	Allocated, Reserved, Pending, Anywhere int64
	// Unstarted and Started count the live apps, by whether the current attempt has been given a container.
	Unstarted, Started int
}

func (c Census) add(leaf *Queue, change func(*Headcount)) {
	for q := leaf; q != nil; q = q.Parent {
		count := c[q]
		change(&count)
		c[q] = count
	}
}

func (c Census) addContainer(container *Container) {
	c.add(container.App.Queue, func(h *Headcount) {
		switch h.Anywhere++; {
		case container.Node.Partition != 0:
		case container.Reserved:
			h.Reserved++
		default:
			h.Allocated++
		}
	})
}

func (s *Sim) census() Census {
	c := Census{}
	for _, node := range s.Nodes {
		for _, container := range node.Containers {
			c.addContainer(container)
		}
		if node.Reservation != nil {
			c.addContainer(node.Reservation)
		}
	}
	for _, app := range s.Apps {
		if app == nil || !app.Live() {
			continue
		}
		c.add(app.Queue, func(h *Headcount) {
			for _, ask := range app.Asks {
				if ask.Partition == 0 {
					h.Pending += ask.Pending
				}
			}
			if app.mostContainers > 0 {
				h.Started++
			} else {
				h.Unstarted++
			}
		})
	}
	return c
}

// Views describes the present moment as a ResourceManager would.
func (s *Sim) Views() *yarnview.Cluster {
	census := s.census()
	views := &yarnview.Cluster{
		Info: yarnview.ClusterInfo{
			ID: clusterTimestamp, StartedOn: clusterTimestamp, State: "STARTED", HAState: "ACTIVE",
			ResourceManagerVersion: hadoopVersion, HadoopVersion: hadoopVersion,
		},
		Scheduler: s.scheduler.(Viewer).View(census), Metrics: s.viewMetrics(census[s.Root]),
	}
	s.viewNodes(views)
	s.viewApps(views)
	return views
}

// ViewOf writes an amount in YARN's form.
func (s *Sim) ViewOf(amount resource.Vector) yarnview.ResourceInfo {
	info := yarnview.ResourceInfo{Memory: amount[resource.Memory], VCores: amount[resource.VCores]}
	for i, t := range s.Plan.Types {
		if i == resource.Memory {
			t.Name = "memory-mb"
		}
		info.All.List = append(info.All.List, yarnview.ResourceInformation{Name: t.Name, ResourceType: "COUNTABLE", Units: t.Unit, Value: amount[i]})
	}
	return info
}

func (s *Sim) viewMetrics(count Headcount) yarnview.ClusterMetricsInfo {
	const memory, vcores = resource.Memory, resource.VCores
	book, available := &s.Root.Books[0], s.scheduler.(Viewer).Available()
	allocated, total := book.Used, resource.Sum(available, book.Used)
	if !s.Traits.FreeReservations {
		allocated.Sub(&book.Reserved)
	}
	m := yarnview.ClusterMetricsInfo{
		AppsPending: count.Unstarted, AppsRunning: count.Started,
		ContainersAllocated: count.Allocated, ContainersReserved: count.Reserved, ContainersPending: count.Pending,
		TotalMB: total[memory], AllocatedMB: allocated[memory], AvailableMB: available[memory],
		ReservedMB: book.Reserved[memory], PendingMB: book.Pending[memory],
		TotalVirtualCores: total[vcores], AllocatedVirtualCores: allocated[vcores], AvailableVirtualCores: available[vcores],
		ReservedVirtualCores: book.Reserved[vcores], PendingVirtualCores: book.Pending[vcores],
	}
	if m.CrossPartition = !s.Traits.Shares; m.CrossPartition {
		var used, reserved resource.Vector
		for i := range s.Root.Books {
			used.Add(&s.Root.Books[i].Used)
			reserved.Add(&s.Root.Books[i].Reserved)
		}
		m.AllUsed, m.AllReserved, m.AllCapacity = new(s.ViewOf(used)), new(s.ViewOf(reserved)), new(s.ViewOf(s.Cluster))
	}
	return m
}

func (s *Sim) viewNodes(views *yarnview.Cluster) {
	m := &views.Metrics
	for _, node := range s.Nodes {
		info := yarnview.NodeInfo{
			Rack: node.Spec.Rack, ID: fmt.Sprintf("%s:%d", node.Spec.Name, nodeManagerPort), NodeHostName: node.Spec.Name,
			TotalResource: s.ViewOf(node.Capacity),
		}
		switch {
		case !node.Present && !node.left:
			continue
		case !node.Present && node.Draining:
			info.State, m.DecommissionedNodes = "DECOMMISSIONED", m.DecommissionedNodes+1
		case !node.Present:
			info.State, m.LostNodes, info.TotalResource = "LOST", m.LostNodes+1, s.ViewOf(node.Spec.Capacity)
		case node.Draining:
			info.State, m.DecommissioningNodes = "DECOMMISSIONING", m.DecommissioningNodes+1
		default:
			info.State, m.ActiveNodes = "RUNNING", m.ActiveNodes+1
		}
		if node.Present {
			used, free := s.ViewOf(node.Used()), s.ViewOf(node.Free)
			info.NumContainers, info.UsedResource, info.AvailableResource = len(node.Containers), &used, &free
			info.UsedMemoryMB, info.UsedVirtualCores, info.AvailMemoryMB, info.AvailableVirtualCores = used.Memory, used.VCores, free.Memory, free.VCores
		}
		if label := s.Plan.Partitions[node.Partition].Label; label != "" {
			info.NodeLabels = []string{label}
		}
		views.Nodes = append(views.Nodes, info)
	}
	m.TotalNodes = len(views.Nodes)
}

func (s *Sim) viewApps(views *yarnview.Cluster) {
	reserved := map[*App]resource.Vector{}
	for _, node := range s.Nodes {
		if c := node.Reservation; c != nil {
			reserved[c.App] = resource.Sum(reserved[c.App], *c.Size)
		}
	}
	apps := slices.DeleteFunc(slices.Clone(s.Apps), func(app *App) bool { return app == nil })
	slices.SortFunc(apps, func(a, b *App) int { return cmp.Compare(a.ID, b.ID) })
	m := &views.Metrics
	for _, app := range apps {
		info := s.viewApp(app, reserved[app])
		if views.Apps = append(views.Apps, info); app.State == report.Rejected {
			continue
		}
		switch m.AppsSubmitted++; info.State {
		case "FINISHED":
			m.AppsCompleted++
		case "FAILED":
			m.AppsFailed++
		case "KILLED":
			m.AppsKilled++
		}
	}
}

func (s *Sim) viewApp(app *App, reserved resource.Vector) yarnview.AppInfo {
	epochMs := func(timeMs int64) int64 {
		if timeMs == Never {
			return 0
		}
		return clusterTimestamp + timeMs
	}
	row := s.reportApp(app)
	info := yarnview.AppInfo{
		ID: fmt.Sprintf("application_%d_%04d", int64(clusterTimestamp), app.ID), User: row.User, Name: row.Name, Queue: cmp.Or(row.Queue, "default"),
		ClusterID: clusterTimestamp, ApplicationType: "YARN", UnmanagedApplication: app.Spec.AM == nil, AppNodeLabelExpression: app.Spec.Label,
		StartedTime: epochMs(app.submitMs), LaunchTime: epochMs(app.startMs), FinishedTime: epochMs(app.finishMs),
		ElapsedTime: min(app.finishMs, s.TimeMs()) - app.submitMs,
	}
	info.State, info.FinalStatus = viewOfState(app)
	if row.Reason != nil {
		info.Diagnostics = row.Reason.Message
	}
	if app.Live() {
		info.RunningContainers = row.Running
		info.AllocatedMB, info.AllocatedVCores = app.Used[resource.Memory], app.Used[resource.VCores]
		info.ReservedMB, info.ReservedVCores = reserved[resource.Memory], reserved[resource.VCores]
	} else if app.State != report.Rejected {
		info.AllocatedMB, info.AllocatedVCores, info.ReservedMB, info.ReservedVCores, info.RunningContainers = -1, -1, -1, -1, -1
		if app.startMs != Never || app.State != report.Killed {
			info.Progress = 100
		}
	}
	return info
}

func viewOfState(app *App) (state, finalStatus string) {
	switch app.State {
	case report.Accepted:
		return "ACCEPTED", "UNDEFINED"
	case report.Running:
		return "RUNNING", "UNDEFINED"
	case report.Finished:
		return "FINISHED", "SUCCEEDED"
	case report.Killed:
		return "KILLED", "KILLED"
	case report.Failed:
		if app.fate.Code != report.AMLost {
			// An AM whose ask is refused gives up in good order.
			return "FINISHED", "FAILED"
		}
	}
	return "FAILED", "FAILED"
}
