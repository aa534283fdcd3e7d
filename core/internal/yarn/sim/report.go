package sim

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/report"
)

// Report describes the run so far. It leaves out what the Sim does not know: the
// build, the seed and the scheduler's name.
func (s *Sim) Report() *report.Report {
	r := &report.Report{
		Version: report.Version, TimeMs: s.TimeMs(), Digest: s.digest.String(),
		Plugins: []report.Plugin{}, Passed: true, Expectations: []report.Expectation{},
		Apps: make([]report.App, 0, s.submitted), Users: []report.User{}, Nodes: []report.Node{},
		Findings: s.Findings.All(),
	}
	var all record.Times
	byQueue, byUser := map[string]*record.Times{}, make([]record.Times, len(s.Plan.Users))
	s.Root.walk(func(q *Queue) { byQueue[q.Path] = &record.Times{} })
	for _, app := range s.Apps {
		if app == nil {
			continue
		}
		row := s.reportApp(app)
		r.Apps = append(r.Apps, row)
		if app.State == report.Rejected {
			continue
		}
		complete := row.State.Completes(row.Reason)
		all.Add(row.WaitMs, row.TurnaroundMs, complete)
		byUser[app.Spec.User].Add(row.WaitMs, row.TurnaroundMs, complete)
		for path := app.queuePath; path != ""; path = path[:max(0, strings.LastIndexByte(path, '.'))] {
			if times := byQueue[path]; times != nil {
				times.Add(row.WaitMs, row.TurnaroundMs, complete)
			}
		}
	}
	r.Summary = s.summary(&all)
	s.Root.walk(func(q *Queue) { r.Queues = append(r.Queues, s.reportQueue(q, byQueue[q.Path])) })
	r.Users, r.History = s.reportUsers(byUser), besideObserved(r)
	for _, node := range s.Nodes {
		if node.Present {
			r.Nodes = append(r.Nodes, report.Node{
				Name: node.Spec.Name, Rack: node.Spec.Rack, Label: s.Plan.Partitions[node.Partition].Label,
				Capacity: s.Plan.Types.Named(node.Capacity), Used: s.Plan.Types.Named(node.Used()), Containers: len(node.Containers),
			})
		}
	}
	if s.plans.Planner != nil {
		r.Reservations = s.plans.Reservations()
	}
	s.reportPlugins(r)
	return r
}

// Containers counts those allocated so far.
func (s *Sim) Containers() int64 { return s.totals.containers }

func (s *Sim) summary(times *record.Times) report.Summary {
	const parts = 1e6
	timeMs, t := s.TimeMs(), &s.totals
	summary := report.Summary{
		Containers: t.containers, Preempted: s.Root.preempted, Unsubmitted: len(s.Apps) - s.submitted,
		WaitMs: times.Waits(), TurnaroundMs: times.Turnarounds(),
		Fairness: record.Rounded(t.fairness.mean(timeMs), parts), Utilization: map[string]float64{},
		NodeHours: record.Rounded(float64(float64(t.nodeMs)+float64(float64(s.NodeCount)*float64(timeMs)))/3_600_000, parts),
	}
	for i, resourceType := range s.Plan.Types {
		summary.Utilization[resourceType.Name] = 0
		if capacity := t.capacity.at(&s.Cluster, i, timeMs); capacity > 0 {
			summary.Utilization[resourceType.Name] = record.Rounded(t.used.at(&t.running, i, timeMs)/capacity, parts)
		}
	}
	firstMs, lastMs := timeMs, int64(0)
	for _, app := range s.Apps {
		if app != nil && app.State != report.Rejected {
			firstMs, lastMs = min(firstMs, app.submitMs), max(lastMs, min(app.finishMs, timeMs))
		}
	}
	summary.MakespanMs = max(0, lastMs-firstMs)
	return summary
}

func (s *Sim) reportApp(app *App) report.App {
	timeMs := s.TimeMs()
	row := report.App{
		Name: app.Spec.Name, User: s.Plan.Users[app.Spec.User].Name, Queue: app.queuePath, State: app.State,
		SubmitMs: app.submitMs, StartMs: record.IfCome(app.startMs), FinishMs: record.IfCome(app.finishMs),
		WaitMs: app.waitEndMs(timeMs) - app.submitMs, WaitByCause: app.waitByCause(timeMs),
		Unstarted: app.firstTaskMs == Never, TurnaroundMs: min(app.finishMs, timeMs) - app.submitMs,
		Running: len(app.Containers), Preempted: app.preempted, Used: s.Plan.Types.Named(app.Used), Reason: app.fate,
		Observed: reportObserved(app.Spec.Observed),
	}
	if app.destination != app.queuePath {
		row.Destination = app.destination
	}
	if divider, ok := s.scheduler.(Divider); ok && app.Live() {
		row.FairShare = s.Plan.Types.Named(divider.FairShare(app))
	}
	for _, ask := range app.Asks {
		row.Pending += ask.Pending
	}
	if row.Pending > 0 {
		why := s.why(app)
		row.Reason = s.describe(&why)
	}
	return row
}

func (s *Sim) reportQueue(q *Queue, times *record.Times) report.Queue {
	row := report.Queue{
		Path: q.Path, Leaf: q.Leaf, Partition: s.reportBook(q, 0), Partitions: map[string]report.Partition{},
		Apps: times.Count(), Containers: q.containers, Preempted: q.preempted, WaitMs: times.Waits(), TurnaroundMs: times.Turnarounds(),
	}
	for i := 1; i < len(q.Books) && !s.Plan.Partitions[i].Absent; i++ {
		row.Partitions[s.Plan.Partitions[i].Label] = s.reportBook(q, i)
	}
	return row
}

func (s *Sim) reportBook(q *Queue, partition int) report.Partition {
	book, named, timeMs := &q.Books[partition], s.Plan.Types.Named, s.TimeMs()
	var mean, amLimit resource.Vector
	for i := range s.Plan.Types {
		mean[i] = int64(math.Round(book.usedOverTime.at(&book.Used, i, timeMs) / float64(max(timeMs, 1))))
	}
	if q.Leaf {
		amLimit = s.scheduler.AMLimit(q, partition)
	}
	row := report.Partition{
		Guaranteed: named(book.Guaranteed), Max: named(book.Max), Used: named(book.Used), Reserved: named(book.Reserved),
		Pending: named(book.Pending), AMLimit: named(amLimit), MeanUsed: named(mean), PeakUsed: named(resource.Max(book.peak, book.Used)),
	}
	if s.Traits.Shares {
		row.FairShare, row.SteadyFairShare = named(book.FairShare), named(book.SteadyShare)
	}
	return row
}

// reportUsers lists, by name, the users who have submitted anything.
func (s *Sim) reportUsers(times []record.Times) []report.User {
	used, seen := make([]resource.Vector, len(times)), make([]bool, len(times))
	for _, app := range s.Apps {
		if app != nil {
			used[app.Spec.User].Add(&app.Used)
			seen[app.Spec.User] = true
		}
	}
	users, mean := []report.User{}, s.meanUse()
	for i, user := range s.Plan.Users {
		if seen[i] {
			users = append(users, report.User{
				Name: user.Name, Used: s.Plan.Types.Named(used[i]), MeanUsed: s.Plan.Types.Named(mean[i]),
				WaitMs: times[i].Waits(), TurnaroundMs: times[i].Turnarounds(),
			})
		}
	}
	slices.SortFunc(users, func(a, b report.User) int { return cmp.Compare(a.Name, b.Name) })
	return users
}
