package metric

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/report"
)

// Run is a report, indexed for measuring.
type Run struct {
	Report *report.Report
	Jobs   []Job
	// CanChange says that the run was stopped while more could still happen.
	CanChange bool

	// meanUsed sums the users' mean use.
	meanUsed        report.Resources
	byQueue, byUser map[string][]*Job
	// byName is made on first use.
	byName map[string][]*Job
	queues map[string]*report.Queue
	users  map[string]*report.User
}

// Group is some of a run's jobs, with what is known of them as a whole.
type Group struct {
	run  *Run
	jobs []*Job
	// meanUsed is nil where the report has no such figure.
	meanUsed report.Resources
	// entitled is the memory that the group is guaranteed, or its fair share.
	entitled  float64
	isCluster bool
}

// Index prepares a report for measuring.
func Index(r *report.Report) *Run { return IndexWith(r, record.Remainder{}) }

// IndexWith also lists the jobs that the run did not reach. They count in no figure, and are among each group's Jobs.
func IndexWith(r *report.Report, rest record.Remainder) *Run {
	run := &Run{
		Report: r, Jobs: Jobs(r), CanChange: rest.CanChange, meanUsed: report.Resources{},
		byQueue: map[string][]*Job{}, byUser: map[string][]*Job{}, queues: map[string]*report.Queue{}, users: map[string]*report.User{},
	}
	for _, due := range rest.Unsubmitted {
		run.Jobs = append(run.Jobs, Job{
			Name: due.Name, User: due.User, Path: due.Queue, Outcome: report.Outcome{State: report.Unsubmitted},
		})
	}
	for i := range run.Jobs {
		job := &run.Jobs[i]
		run.byUser[job.User] = append(run.byUser[job.User], job)
	}
	for i := range r.Queues {
		run.queues[r.Queues[i].Path] = &r.Queues[i]
	}
	run.indexByQueue()
	for i := range r.Users {
		run.users[r.Users[i].Name] = &r.Users[i]
		add(run.meanUsed, r.Users[i].MeanUsed)
	}
	return run
}

// indexByQueue lists each job under its queue and that queue's ancestors. A job that was rejected or not yet
// submitted counts under the queue that it was meant for.
func (r *Run) indexByQueue() {
	paths := map[string]string{}
	for i := range r.Jobs {
		job := &r.Jobs[i]
		path, known := paths[job.Path]
		if !known {
			path = r.QueuePath(job.Path)
			paths[job.Path] = path
		}
		job.Path = path
		for ; path != ""; path = path[:max(0, strings.LastIndexByte(path, '.'))] {
			r.byQueue[path] = append(r.byQueue[path], job)
		}
	}
}

// QueuePath completes a name that is the ending of exactly one queue's path. Any other is taken to be under the root.
func (r *Run) QueuePath(name string) string {
	if name == "" || r.queues[name] != nil || strings.HasPrefix(name, "root.") {
		return name
	}
	var matches []string
	for _, q := range r.Report.Queues {
		if strings.HasSuffix(q.Path, "."+name) {
			matches = append(matches, q.Path)
		}
	}
	if len(matches) == 1 {
		return matches[0]
	}
	return "root." + name
}

func add(sum, more report.Resources) {
	for name, amount := range more {
		sum[name] += amount
	}
}

// meanCapacity is computed from use and utilization, because nodes may have come and gone. It is zero if nothing was
// used.
func (r *Run) meanCapacity(resource string) float64 {
	return ratio(float64(r.meanUsed[resource]), r.Report.Summary.Utilization[resource])
}

// Cluster returns the group of all jobs.
func (r *Run) Cluster() Group {
	g := Group{run: r, isCluster: true}
	for i := range r.Jobs {
		g.jobs = append(g.jobs, &r.Jobs[i])
	}
	return g
}

// Queue returns the jobs in a queue and below it.
func (r *Run) Queue(path string) (g Group, exists bool) {
	g = Group{run: r, jobs: r.byQueue[path]}
	q := r.queues[path]
	if q == nil {
		return g, len(g.jobs) > 0
	}
	g.meanUsed = report.Resources{}
	count := func(p report.Partition) {
		add(g.meanUsed, p.MeanUsed)
		g.entitled += float64(max(p.Guaranteed["memory"], p.SteadyFairShare["memory"]))
	}
	count(q.Partition)
	for _, p := range q.Partitions {
		count(p)
	}
	return g, true
}

// User returns one user's jobs. Each user counts as entitled to an equal part of the cluster.
func (r *Run) User(name string) (g Group, exists bool) {
	g = Group{run: r, jobs: r.byUser[name]}
	u := r.users[name]
	if u != nil {
		g.meanUsed, g.entitled = u.MeanUsed, r.meanCapacity("memory")/float64(len(r.users))
	}
	return g, len(g.jobs) > 0
}

// Named returns the jobs of one name. Only Storm lets a name be used again.
func (r *Run) Named(name string) Group {
	if r.byName == nil {
		r.byName = make(map[string][]*Job, len(r.Jobs))
		for i := range r.Jobs {
			job := &r.Jobs[i]
			r.byName[job.Name] = append(r.byName[job.Name], job)
		}
	}
	return Group{run: r, jobs: r.byName[name]}
}

// SameJobs returns this run's jobs that have the names of those in another run's group.
func (r *Run) SameJobs(other Group) Group {
	g, seen := Group{run: r}, map[string]bool{}
	for _, job := range other.jobs {
		if !seen[job.Name] {
			seen[job.Name] = true
			g.jobs = append(g.jobs, r.Named(job.Name).jobs...)
		}
	}
	return g
}

// Jobs lists the group's jobs.
func (g Group) Jobs() []*Job { return g.jobs }

// Narrow keeps some of a group's jobs. The result has no figures of use, which are known only for a whole queue or
// user.
func (g Group) Narrow(keep func(*Job) bool) Group {
	return Group{run: g.run, jobs: slices.DeleteFunc(slices.Clone(g.jobs), func(j *Job) bool { return !keep(j) })}
}
