package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
)

// NoiseMs is the largest change in an app's time that is ignored. Heartbeat timing alone can cause it: one heartbeat
// of a node, and one of the app's AM.
const NoiseMs = 2000

// jobChange is how one job's outcome differs between two runs. Its figures are positive if the job does worse. The
// first of its weights that is not zero decides.
type jobChange struct {
	report.AppChange
	rankChange, pending, preempted int64
}

func (s *jobChange) weights() []int64 {
	return []int64{s.rankChange, s.DelayMs, s.pending, s.preempted}
}

// Jobs lists the jobs that do better in b and those that do worse, each with the largest change first.
func Jobs(a, b []metric.Job) (gainers, losers []report.AppChange, unmatched int) {
	jobChanges, unmatched := pair(a, b)
	gainers, losers = rank(jobChanges)
	return gainers, losers, unmatched
}

// pair gives the change of each job in b, and then of each that only a has.
func pair(a, b []metric.Job) (jobChanges []jobChange, unmatched int) {
	// Storm lets a name be used again, so jobs with the same name are paired in order.
	before := make(map[string][]*metric.Job, len(a))
	for i := range a {
		before[a[i].Name] = append(before[a[i].Name], &a[i])
	}
	absent := &metric.Job{Outcome: report.Outcome{State: report.Unsubmitted}}
	addUnmatched := func(job, inA, inB *metric.Job, message string) {
		s := jobChange{AppChange: newChange(job, inA, inB)}
		s.Message = message
		jobChanges, unmatched = append(jobChanges, s), unmatched+1
	}
	jobChanges = make([]jobChange, 0, len(b))
	for i := range b {
		job := &b[i]
		was := before[job.Name]
		if len(was) > 0 {
			jobChanges, before[job.Name] = append(jobChanges, measure(was[0], job)), was[1:]
		} else {
			addUnmatched(job, absent, job, "is submitted, where before it was not")
		}
	}
	for i := range a {
		job := &a[i]
		if slices.Contains(before[job.Name], job) {
			addUnmatched(job, job, absent, "is not submitted, where before it was")
		}
	}
	return jobChanges, unmatched
}

func newChange(job, a, b *metric.Job) report.AppChange {
	turnaround := report.Change{
		A: float64(a.TurnaroundMs), B: float64(b.TurnaroundMs), Delta: float64(b.TurnaroundMs - a.TurnaroundMs),
		PartialA: !a.Complete(), PartialB: !b.Complete(),
	}
	return report.AppChange{
		Name: job.Name, User: job.User, Queue: job.Queue, A: a.Outcome, B: b.Outcome, TurnaroundMs: turnaround,
	}
}

func rank(all []jobChange) (gainers, losers []report.AppChange) {
	var jobChanges []*jobChange
	for i := range all {
		if cmp.Or(all[i].weights()...) != 0 {
			jobChanges = append(jobChanges, &all[i])
		}
	}
	slices.SortFunc(jobChanges, func(x, y *jobChange) int {
		return cmp.Or(slices.Compare(x.weights(), y.weights()), cmp.Compare(x.Name, y.Name))
	})
	gainers, losers = []report.AppChange{}, []report.AppChange{}
	for _, s := range jobChanges {
		if cmp.Or(s.weights()...) < 0 {
			gainers = append(gainers, s.AppChange)
		} else {
			losers = append(losers, s.AppChange)
		}
	}
	slices.Reverse(losers)
	return gainers, losers
}

// outcomeOf ranks a job's final state, from 0 for the best, and puts it into words.
func outcomeOf(j *metric.Job) (rank int64, phrase string) {
	switch {
	case j.State == report.Rejected:
		return 3, "is rejected"
	case j.Failed():
		return 3, "is cut short"
	case j.Stuck:
		return 2, "is stuck"
	case j.State == report.Finished:
		return 0, "finishes"
	case j.State == report.Killed && j.StartMs == nil:
		return 2, "is killed before it starts"
	case j.State == report.Killed:
		return 1, "is killed"
	}
	return 1, "runs"
}

func measure(a, b *metric.Job) jobChange {
	s := jobChange{AppChange: newChange(b, a, b)}
	rankA, was := outcomeOf(a)
	rankB, is := outcomeOf(b)
	if a.Stuck != b.Stuck && waitAlike(a, b) {
		s.Message = "fares the same"
		return s
	}
	s.rankChange, s.preempted = rankB-rankA, b.Preempted-a.Preempted
	verb := "starts"
	switch {
	case s.rankChange != 0:
		s.Message = fmt.Sprintf("%s, where before it %s", is, pastTense(was))
		return s
	case rankA == 0:
		verb, s.DelayMs = "finishes", b.TurnaroundMs-a.TurnaroundMs
	case rankA == 1:
		s.DelayMs, s.pending = b.WaitMs-a.WaitMs, b.Pending-a.Pending
	}
	if max(s.DelayMs, -s.DelayMs) <= NoiseMs {
		s.DelayMs = 0
	}
	switch {
	case s.DelayMs > 0:
		s.Message = verb + " " + textfmt.Time(s.DelayMs) + " later"
	case s.DelayMs < 0:
		s.Message = verb + " " + textfmt.Time(-s.DelayMs) + " sooner"
	case s.pending != 0:
		s.Message = fmt.Sprintf("ends with %d pending, not %d", b.Pending, a.Pending)
	case s.preempted != 0:
		s.Message = fmt.Sprintf("has %s, not %d", textfmt.Count(b.Preempted, "preemption"), a.Preempted)
	default:
		s.Message = "fares the same"
	}
	return s
}

// waitAlike reports whether a job is stalled at the same point in both runs. Whether a limit
// holds it back at the very moment at which a run stops is then a matter of chance.
func waitAlike(a, b *metric.Job) bool {
	return a.Stalled && b.Stalled && a.Unstarted == b.Unstarted && a.Pending == b.Pending && a.Preempted == b.Preempted
}

// pastTense takes a phrase of outcomeOf.
func pastTense(phrase string) string {
	switch phrase {
	case "finishes":
		return "finished"
	case "runs":
		return "ran"
	case "is killed before it starts":
		return "was killed before it started"
	}
	return "was" + phrase[len("is"):]
}
