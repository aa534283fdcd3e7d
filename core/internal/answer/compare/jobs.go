package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
)

// NoiseMs is the most that an app gains or loses by catching another beat of a
// node and of its AM. A change within it is not counted.
const NoiseMs = 2000

// shift is how one job's lot changes. Its figures are positive for a loss, and the first that is not zero counts.
type shift struct {
	report.AppChange
	fall, pending, preempted int64
}

func (s *shift) weights() []int64 { return []int64{s.fall, s.DelayMs, s.pending, s.preempted} }

// Jobs lists those that fare better in b and those that fare worse, each by the size of the change.
func Jobs(a, b []metric.Job) (gainers, losers []report.AppChange, unmatched int) {
	shifts, unmatched := pair(a, b)
	gainers, losers = rank(shifts)
	return gainers, losers, unmatched
}

// pair gives the change of each job in b, and then of each that only a has.
func pair(a, b []metric.Job) (shifts []shift, unmatched int) {
	// Storm lets a name be used again, so namesakes are paired in order.
	before := make(map[string][]*metric.Job, len(a))
	for i := range a {
		before[a[i].Name] = append(before[a[i].Name], &a[i])
	}
	absent := &metric.Job{Outcome: report.Outcome{State: report.Unsubmitted}}
	alone := func(job, inA, inB *metric.Job, message string) {
		s := shift{AppChange: newChange(job, inA, inB)}
		s.Message = message
		shifts, unmatched = append(shifts, s), unmatched+1
	}
	shifts = make([]shift, 0, len(b))
	for i := range b {
		job := &b[i]
		if was := before[job.Name]; len(was) > 0 {
			shifts, before[job.Name] = append(shifts, measure(was[0], job)), was[1:]
		} else {
			alone(job, absent, job, "is submitted, where before it was not")
		}
	}
	for i := range a {
		job := &a[i]
		if slices.Contains(before[job.Name], job) {
			alone(job, job, absent, "is not submitted, where before it was")
		}
	}
	return shifts, unmatched
}

func newChange(job, a, b *metric.Job) report.AppChange {
	turnaround := report.Change{
		A: float64(a.TurnaroundMs), B: float64(b.TurnaroundMs), Delta: float64(b.TurnaroundMs - a.TurnaroundMs),
		PartialA: !a.Complete(), PartialB: !b.Complete(),
	}
	return report.AppChange{Name: job.Name, User: job.User, Queue: job.Queue, A: a.Outcome, B: b.Outcome, TurnaroundMs: turnaround}
}

func rank(all []shift) (gainers, losers []report.AppChange) {
	var shifts []*shift
	for i := range all {
		if cmp.Or(all[i].weights()...) != 0 {
			shifts = append(shifts, &all[i])
		}
	}
	slices.SortFunc(shifts, func(x, y *shift) int {
		return cmp.Or(slices.Compare(x.weights(), y.weights()), cmp.Compare(x.Name, y.Name))
	})
	gainers, losers = []report.AppChange{}, []report.AppChange{}
	for _, s := range shifts {
		if cmp.Or(s.weights()...) < 0 {
			gainers = append(gainers, s.AppChange)
		} else {
			losers = append(losers, s.AppChange)
		}
	}
	slices.Reverse(losers)
	return gainers, losers
}

// standing ranks a job's end from best to worst, and names it.
func standing(j *metric.Job) (rank int64, phrase string) {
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

func measure(a, b *metric.Job) shift {
	s := shift{AppChange: newChange(b, a, b)}
	rankA, was := standing(a)
	rankB, is := standing(b)
	if a.Stuck != b.Stuck && waitAlike(a, b) {
		s.Message = "fares the same"
		return s
	}
	s.fall, s.preempted = rankB-rankA, b.Preempted-a.Preempted
	verb := "starts"
	switch {
	case s.fall != 0:
		s.Message = fmt.Sprintf("%s, where before it %s", is, past(was))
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

func past(phrase string) string {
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
