package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/internal/words"
	"github.com/fairground-sim/fairground/core/report"
)

const (
	// maxLevers is the most that one fix may combine, where each limit that is lifted shows another.
	maxLevers = 3
	maxTrials = 200
	// workBudget bounds the trials, beside a few times the work of the run itself. It is seconds of native time.
	workBudget = 10_000_000
	// costPerEntry is the work of setting up a run, for each of its apps and nodes.
	costPerEntry = 4
)

// search pulls each lever all the way to see what it can do, and then eases it back
// by bisection to the smallest change that does nearly as much.
type search struct {
	*Inquiry
	goal goal
	base score
	// momentMs is when the limit was seen to bind.
	momentMs int64
	// pending are the combinations still to try.
	pending [][]account.Lever
	tried   int
	// scores holds that of each file that has been run.
	scores map[string]trial
	budget int64
	found  []found
	// deadEnd tells of the longest combination that lifted the limit, only for the app to meet another.
	deadEnd       string
	deadEndLevers int
}

// position is how far each lever of a combination is pulled.
type position struct {
	levers []account.Lever
	steps  []int
}

func (p position) changes() []account.Change {
	changes := make([]account.Change, len(p.levers))
	for i, lever := range p.levers {
		changes[i] = lever.At(p.steps[i])
	}
	return changes
}

func (p position) with(lever, step int) position {
	p.steps = slices.Clone(p.steps)
	p.steps[lever] = step
	return p
}

// trial is what one run showed. Blocked, unless nil, is the limit that held the app back in it.
type trial struct {
	score
	blocked *account.Account
}

func newSearch(q *Inquiry, cause *account.Account, then, end account.Standing) *search {
	s := &search{
		Inquiry: q, goal: toFinish, momentMs: min(q.answer.TimeMs, q.world.Report.TimeMs), scores: map[string]trial{},
		budget: q.spent + workBudget + 10*q.world.Report.Summary.Containers,
	}
	switch code := cause.Reason.Code; {
	case code == report.Preempted || code == report.AMLost && end.Preempted > 0 || then.State == report.Accepted && then.Preempted > 0:
		s.goal = toKeep
	// A topology that starts may yet be evicted, so its runs go on to the end.
	case then.BeganMs == account.Never && !end.CutShort && len(q.world.Report.Topologies) == 0:
		s.goal = toBegin
	}
	s.base = s.goal.score(end)
	for _, lever := range cause.Levers {
		s.pending = append(s.pending, []account.Lever{lever})
	}
	return s
}

func (s *search) isSpent() bool { return s.spent > s.budget || s.answer.Trials >= maxTrials }

// next takes up the next combination of levers, or concludes.
func (s *search) next() {
	// Combinations are a last resort, for when no fewer levers solve the problem.
	s.pending = slices.DeleteFunc(s.pending, func(levers []account.Lever) bool {
		addsNodes := slices.ContainsFunc(levers, func(l account.Lever) bool { return l.At(1).Nodes != nil })
		return len(levers) > 1 && slices.ContainsFunc(s.found, func(f found) bool {
			return f.solves && !f.isCostly() && (f.levers < len(levers) || addsNodes)
		})
	})
	if len(s.pending) == 0 || s.isSpent() {
		s.conclude()
		return
	}
	s.fraction = max(s.fraction, float64(s.tried)/float64(s.tried+len(s.pending)))
	furthest := position{levers: s.pending[0]}
	s.pending, s.tried = s.pending[1:], s.tried+1
	for _, lever := range furthest.levers {
		furthest.steps = append(furthest.steps, lever.Steps)
	}
	s.try(furthest, func(t trial) {
		if !s.solves(t.score) {
			s.combine(furthest, t.blocked)
		}
		last := len(furthest.steps) - 1
		if t.improves(s.base) {
			s.ease(furthest, t.score, last, 0)
			return
		}
		// Too much of a thing can do harm, as when AMs fill the cluster.
		modest := furthest.with(last, (furthest.steps[last]+3)/4)
		s.try(modest, func(t trial) {
			if t.improves(s.base) {
				s.ease(modest, t.score, last, 0)
			} else {
				s.next()
			}
		})
	})
}

// solves reports whether a gain leaves little of the problem: for a wait, a quarter at most.
func (s *search) solves(result score) bool {
	return result.improves(s.base) && (s.goal != toBegin || s.base.rank != achieved || result.timeMs <= s.base.timeMs/4)
}

// combine queues the levers of the limit that showed once p's were lifted.
func (s *search) combine(p position, blocked *account.Account) {
	if blocked == nil || blocked.Reason.Message == s.answer.Reason.Message {
		return
	}
	taken := p.changes()
	if len(taken) > s.deadEndLevers && metric.Binds(blocked.Reason.Code) {
		s.deadEndLevers = len(taken)
		s.deadEnd = fmt.Sprintf(" Even with %s, %s.", describe(taken), blocked.Reason.Message)
	}
	if len(taken) == maxLevers {
		return
	}
	for _, lever := range blocked.Levers {
		change := lever.At(lever.Steps)
		if !slices.ContainsFunc(taken, func(other account.Change) bool { return overlap(change, other) }) {
			s.pending = append(s.pending, append(slices.Clone(p.levers), lever))
		}
	}
}

func overlap(a, b account.Change) bool {
	return a.Nodes != nil && b.Nodes != nil || slices.ContainsFunc(a.Edits, func(x account.Edit) bool {
		return slices.ContainsFunc(b.Edits, func(y account.Edit) bool { return x.Name == y.Name && x.Of == y.Of })
	})
}

// ease bisects one lever between a step that is too little and p's, which is enough, and then does the lever before it.
func (s *search) ease(p position, best score, lever, tooLittle int) {
	switch {
	case lever < 0 || s.isSpent():
		s.prove(p)
	case p.steps[lever]-tooLittle <= 1:
		s.ease(p, best, lever-1, 0)
	default:
		// Small changes are the likeliest, so a wide range is first cut near its start.
		step := (tooLittle + p.steps[lever]) / 2
		if p.steps[lever] > 16*(tooLittle+1) {
			step = 4*tooLittle + 2
		}
		s.try(p.with(lever, step), func(t trial) {
			if t.nearly(best, s.base) && (s.solves(t.score) || !s.solves(best)) {
				s.ease(p.with(lever, step), best, lever, tooLittle)
			} else {
				s.ease(p, best, lever, step)
			}
		})
	}
}

// start begins a run with a position's changes. It returns nil if they cannot be written, or are refused.
func (s *search) start(file string) account.Simulation {
	if file == "" {
		return nil
	}
	s.answer.Trials++
	s.spent += costPerEntry * int64(len(s.jobs)+len(s.world.Report.Nodes)+len(s.world.Scenario.Config))
	return s.world.Start(file)
}

// try runs a position until its score is known.
func (s *search) try(p position, then func(trial)) {
	file := s.world.write(p.changes())
	if known, ok := s.scores[file]; ok {
		then(known)
		return
	}
	run := s.start(file)
	if run == nil {
		then(trial{score: score{rank: cutShort}})
		return
	}
	subject := run.Subject(s.App)
	var t trial
	look := func() bool {
		if t.blocked == nil && s.goal != toKeep && run.Now() > s.momentMs && metric.Binds(subject.Cause()) {
			t.blocked = subject.Account()
		}
		return s.goal.isSettled(subject.Standing(), run.Now(), s.base)
	}
	s.pass = &pass{run: run, look: look, then: func() {
		if t.score = s.goal.score(subject.Standing()); t.blocked == nil && s.goal != toKeep || t.rank == cutShort || t.rank == stuck && s.base.rank != achieved {
			t.blocked = subject.Account()
		}
		s.scores[file] = t
		then(t)
	}}
}

func (s *search) conclude() {
	switch trials := words.Count(s.answer.Trials, "trial"); {
	case len(s.pending) > 0 || s.isSpent():
		s.answer.Note = "The search reached its limit after " + trials + ", so there may be smaller fixes or others."
	case len(s.found) == 0:
		s.answer.Note = "No fix was found in " + trials + "." + s.deadEnd
	}
}

// keep adds a fix to the answer. Settings come before nodes; then those that solve the problem, change least and harm least.
func (s *search) keep(f found) {
	if slices.ContainsFunc(s.found, f.repeats) {
		return
	}
	s.found = append(s.found, f)
	weigh := func(f found) []int64 {
		return []int64{one(f.isCostly()), one(!f.solves), int64(f.levers), int64(f.rank), f.undone, f.harmMs, int64(f.Delayed)}
	}
	slices.SortStableFunc(s.found, func(a, b found) int {
		return cmp.Or(slices.Compare(weigh(a), weigh(b)), a.compare(b.score))
	})
	s.answer.Fixes, s.grown = s.answer.Fixes[:0], true
	for _, f := range s.found {
		s.answer.Fixes = append(s.answer.Fixes, f.Fix)
	}
}

func one(is bool) int64 {
	if is {
		return 1
	}
	return 0
}
