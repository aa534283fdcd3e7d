package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/internal/words"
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
	// Storm lets a name be used again, so namesakes are paired in order.
	before := make(map[string][]*metric.Job, len(a))
	for i := range a {
		before[a[i].Name] = append(before[a[i].Name], &a[i])
	}
	var shifts []*shift
	unmatched = len(a) + len(b)
	for i := range b {
		if was := before[b[i].Name]; len(was) > 0 {
			before[b[i].Name], unmatched = was[1:], unmatched-2
			if s := measure(was[0], &b[i]); s.Message != "" {
				shifts = append(shifts, &s)
			}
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
	return gainers, losers, unmatched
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
	s := shift{AppChange: report.AppChange{Name: b.Name, User: b.User, Queue: b.Queue, A: a.Outcome, B: b.Outcome}}
	rankA, was := standing(a)
	rankB, is := standing(b)
	s.fall, s.preempted = rankB-rankA, b.Preempted-a.Preempted
	verb := "starts"
	switch {
	case s.fall != 0:
		s.Message = fmt.Sprintf("%s, where before it %s", is, past(was))
		return s
	case rankA == 0:
		verb, s.DelayMs = "finishes", *b.FinishMs-b.SubmitMs-(*a.FinishMs-a.SubmitMs)
	case rankA == 1:
		s.DelayMs, s.pending = b.WaitMs-a.WaitMs, b.Pending-a.Pending
	}
	if max(s.DelayMs, -s.DelayMs) <= NoiseMs {
		s.DelayMs = 0
	}
	switch {
	case s.DelayMs > 0:
		s.Message = verb + " " + words.Time(s.DelayMs) + " later"
	case s.DelayMs < 0:
		s.Message = verb + " " + words.Time(-s.DelayMs) + " sooner"
	case s.pending != 0:
		s.Message = fmt.Sprintf("ends with %d pending, not %d", b.Pending, a.Pending)
	case s.preempted != 0:
		s.Message = fmt.Sprintf("has %s, not %d", words.Count(b.Preempted, "preemption"), a.Preempted)
	}
	return s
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
