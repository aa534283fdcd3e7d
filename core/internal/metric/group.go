package metric

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
)

// Run is a report, indexed for measuring.
type Run struct {
	Report *report.Report
	Jobs   []Job

	// meanUsed is all the users'.
	meanUsed        report.Resources
	byQueue, byUser map[string][]*Job
	queues          map[string]*report.Queue
	users           map[string]*report.User
}

// Group is some of a run's jobs, with what is known of them as a whole.
type Group struct {
	run  *Run
	jobs []*Job
	// meanUsed is nil where the report has no such figure.
	meanUsed report.Resources
	// entitled is the memory that is the group's due.
	entitled  float64
	isCluster bool
}

// Index prepares a report.
func Index(r *report.Report) *Run {
	run := &Run{
		Report: r, Jobs: Jobs(r), meanUsed: report.Resources{},
		byQueue: map[string][]*Job{}, byUser: map[string][]*Job{}, queues: map[string]*report.Queue{}, users: map[string]*report.User{},
	}
	for i := range run.Jobs {
		job := &run.Jobs[i]
		run.byUser[job.User] = append(run.byUser[job.User], job)
	}
	for i := range r.Queues {
		run.queues[r.Queues[i].Path] = &r.Queues[i]
	}
	run.fileUnderQueues()
	for i := range r.Users {
		run.users[r.Users[i].Name] = &r.Users[i]
		add(run.meanUsed, r.Users[i].MeanUsed)
	}
	return run
}

// fileUnderQueues counts a rejected app, which bears the name that it asked for, under that queue too.
func (r *Run) fileUnderQueues() {
	paths := map[string]string{}
	for i := range r.Jobs {
		job := &r.Jobs[i]
		path, known := paths[job.Queue]
		if !known {
			path = r.QueuePath(job.Queue)
			paths[job.Queue] = path
		}
		for ; path != ""; path = path[:max(0, strings.LastIndexByte(path, '.'))] {
			r.byQueue[path] = append(r.byQueue[path], job)
		}
	}
}

// QueuePath completes a name that is the ending of exactly one queue's path.
func (r *Run) QueuePath(name string) string {
	if name == "" || r.queues[name] != nil {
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
	return name
}

func add(sum, more report.Resources) {
	for name, amount := range more {
		sum[name] += amount
	}
}

// meanCapacity is worked back from use, as nodes may have come and gone. It is zero if nothing was used.
func (r *Run) meanCapacity(resource string) float64 {
	return ratio(float64(r.meanUsed[resource]), r.Report.Summary.Utilization[resource])
}

// Cluster is every job.
func (r *Run) Cluster() Group {
	g := Group{run: r, isCluster: true}
	for i := range r.Jobs {
		g.jobs = append(g.jobs, &r.Jobs[i])
	}
	return g
}

// Queue is the jobs in a queue and below it.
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

// User is one user's jobs. A user's due is an equal part of the cluster.
func (r *Run) User(name string) (g Group, exists bool) {
	g = Group{run: r, jobs: r.byUser[name]}
	if u := r.users[name]; u != nil {
		g.meanUsed, g.entitled = u.MeanUsed, r.meanCapacity("memory")/float64(len(r.users))
	}
	return g, len(g.jobs) > 0
}

// Narrow keeps some of a group's jobs, and so loses the figures of the whole.
func (g Group) Narrow(keep func(*Job) bool) Group {
	return Group{run: g.run, jobs: slices.DeleteFunc(slices.Clone(g.jobs), func(j *Job) bool { return !keep(j) })}
}
