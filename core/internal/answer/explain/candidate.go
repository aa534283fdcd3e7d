package explain

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/report"
)

// candidate is some levers that may make a fix. It goes through the stages below,
// and asks for one trial at a time: toTry says which, and record takes the score.
type candidate struct {
	aim
	// position is the smallest that is known to help or, before that is known, the furthest.
	position
	// limits counts those that its levers are to lift, of which against is the latest.
	limits       int
	against      report.Reason
	isLastResort bool
	// repeats counts the levers that were added against the same kind of limit as the one before.
	repeats int

	stage stage
	// best is the score that a smaller change must come near.
	best score
	// lever is the one being dropped or eased, and tooLittle its highest step that is known not to do.
	lever, tooLittle int
}

type stage int

const (
	// furthest pulls every lever all the way, to see what they can do.
	furthest stage = iota
	// modest pulls the last lever a quarter of the way. Too much can do harm, as when AMs fill the cluster.
	modest
	// dropping leaves out each lever in turn.
	dropping
	// easing bisects each lever to the smallest step that does nearly as much.
	easing
	settled
	givenUp
)

// with returns c with a remedy's levers added, but for those whose settings are taken. It returns nil if all are.
func (c *candidate) with(remedy diagnosis.Remedy, against report.Reason) *candidate {
	next := &candidate{
		aim: c.aim, position: position{slices.Clone(c.levers), slices.Clone(c.steps)},
		limits: c.limits + 1, against: against, isLastResort: remedy.IsLastResort || c.limits > 0, repeats: c.repeats,
	}
	if against.Code == c.against.Code {
		next.repeats++
	}
	for _, lever := range remedy.Levers {
		if !next.changes().overlap(lever.At(lever.Steps)) {
			next.levers, next.steps = append(next.levers, lever), append(next.steps, lever.Steps)
		}
	}
	if len(next.changes()) == len(c.changes()) {
		return nil
	}
	return next
}

// compareCandidates puts last resorts last. Among them, it prefers those that have got past
// a limit to those that only push at the same one again.
func compareCandidates(a, b *candidate) int {
	return cmp.Or(cmp.Compare(one(a.isLastResort), one(b.isLastResort)), cmp.Compare(a.repeats, b.repeats), cmp.Compare(a.limits, b.limits))
}

// helps reports whether the candidate's position is known to help.
func (c *candidate) helps() bool { return c.stage == dropping || c.stage == easing }

// toTry is the position whose score the candidate needs next.
func (c *candidate) toTry() position {
	switch c.stage {
	case modest:
		last := len(c.steps) - 1
		return c.at(last, (c.steps[last]+3)/4)
	case dropping:
		return c.at(c.lever, 0)
	case easing:
		// Small changes are the likeliest, so a wide range is first cut near its start.
		if c.steps[c.lever] > 16*(c.tooLittle+1) {
			return c.at(c.lever, 4*c.tooLittle+2)
		}
		return c.at(c.lever, (c.tooLittle+c.steps[c.lever])/2)
	default:
		return c.position
	}
}

// record takes the score of the position that toTry gave.
func (c *candidate) record(got score) {
	tried := c.toTry()
	switch {
	case c.helps():
		if c.isNearly(got, c.best) {
			c.position = tried
		} else if c.stage == easing {
			c.tooLittle = tried.steps[c.lever]
		}
		if c.stage == dropping {
			c.lever--
		}
	case c.improves(got):
		c.position, c.best, c.stage, c.lever = tried, got, dropping, len(c.steps)-1
	case c.stage == furthest:
		c.stage = modest
	default:
		c.stage = givenUp
	}
	c.passOverWhatIsKnown()
}

// passOverWhatIsKnown moves on to the next lever, or stage, that needs a trial.
func (c *candidate) passOverWhatIsKnown() {
	if c.stage == dropping && (c.lever < 0 || c.pulled() == 1) {
		c.stage, c.lever = easing, len(c.steps)-1
	}
	for c.stage == easing && c.steps[c.lever]-c.tooLittle <= 1 {
		c.lever, c.tooLittle = c.lever-1, 0
		if c.lever < 0 {
			c.stage = settled
		}
	}
}

// position is how far each of some levers is pulled. Step 0 leaves a lever alone.
type position struct {
	levers []diagnosis.Lever
	steps  []int
}

func (p position) at(lever, step int) position {
	p.steps = slices.Clone(p.steps)
	p.steps[lever] = step
	return p
}

func (p position) pulled() (count int) {
	for _, step := range p.steps {
		count += min(step, 1)
	}
	return count
}

// changes leaves out any edit that would write the value that is already in force.
func (p position) changes() (all changes) {
	for i, lever := range p.levers {
		if p.steps[i] == 0 {
			continue
		}
		change := lever.At(p.steps[i])
		change.Edits = slices.DeleteFunc(slices.Clone(change.Edits), func(e diagnosis.Edit) bool { return e.To == e.Value })
		if len(change.Edits) > 0 || change.Nodes != nil {
			all = append(all, change)
		}
	}
	return all
}

func one(is bool) int64 {
	if is {
		return 1
	}
	return 0
}
