package diagnosis

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Lever is a change that may help, in steps from 1, the smallest, to Steps, the most generous. Only a run shows
// whether it does help.
type Lever struct {
	Steps int
	At    func(step int) Change
}

// Change is what one step of a Lever changes.
type Change struct {
	Edits []Edit
	// Nodes, unless nil, are added. Their name is chosen later.
	Nodes *scenario.NodeGroup
	// Phrase follows "with" in a sentence. If it is empty, the Edits are listed.
	Phrase string
	// Assumption is a sentence about something that the change relies on, and that a run cannot show.
	Assumption string
}

// Edit is a new value, and the kind of place in which it goes.
type Edit struct {
	report.Edit
	Place Place
	// Override is the change to the app, if Place is AppKey.
	Override scenario.Override
}

// Place says where a value is written.
type Place int

// A value is a property, an element of an allocation file, a key of a topology's configuration, or a key of an app.
// For all but a property, the Setting's Of names the owner.
const (
	Property Place = iota
	Element
	TopologyKey
	AppKey
)

// Set returns the edit that gives a setting a value.
func (p Place) Set(s report.Setting, to string) Edit {
	return Edit{Edit: report.Edit{Setting: s, To: to}, Place: p}
}

// Switch returns a lever whose only step makes the edits.
func Switch(edits ...Edit) Lever { return Only(Change{Edits: edits}) }

// Only returns a lever whose only step is the change.
func Only(change Change) Lever {
	return Lever{Steps: min(len(change.Edits), 1), At: func(int) Change { return change }}
}

// Dial returns a lever that sets a number to each multiple of step after from, up to the first that reaches to. A
// negative step lowers the number. Suffix is written after it.
func (p Place) Dial(s report.Setting, from, to, step float64, suffix string) Lever {
	const slack, mostSteps = 1e-6, 1 << 30 // the slack is for a float32 that is just under its decimal
	first, last := math.Floor(from/step+slack), math.Ceil(to/step-slack)
	if !(last > first && last-first <= mostSteps) {
		return Lever{}
	}
	return Lever{Steps: int(last - first), At: func(i int) Change {
		value := textfmt.Number(float64((first + float64(i)) * step))
		if value == "-0" {
			value = "0"
		}
		return Change{Edits: []Edit{p.Set(s, value+suffix)}}
	}}
}

// Operators write such values in these steps.
const (
	FractionStep = 0.05
	PercentStep  = 5
	FactorStep   = 0.5
)

// RaiseFraction raises a fraction to 1, in steps of 0.01 up to 0.1, and then of 0.05.
func (p Place) RaiseFraction(s report.Setting, from float64) Lever {
	fine, coarse := p.Dial(s, from, 0.1, 0.01, ""), p.Dial(s, max(from, 0.1), 1, FractionStep, "")
	return Lever{Steps: fine.Steps + coarse.Steps, At: func(step int) Change {
		if step <= fine.Steps {
			return fine.At(step)
		}
		return coarse.At(step - fine.Steps)
	}}
}

// LowerPercent lowers a percentage in steps of five, and never below least.
func (p Place) LowerPercent(s report.Setting, from, least float64, suffix string) Lever {
	to := max(math.Ceil(least/PercentStep-1e-6), 1) * PercentStep
	return p.Dial(s, from, to, -PercentStep, suffix)
}

// With adds the same edits to each of a lever's steps.
func (l Lever) With(edits ...Edit) Lever {
	return Lever{Steps: l.Steps, At: func(step int) Change {
		change := l.At(step)
		change.Edits = append(change.Edits[:len(change.Edits):len(change.Edits)], edits...)
		return change
	}}
}

// MoreNodes returns a lever that adds from 1 to most copies of the model node. Size describes that node in words.
func MoreNodes(model scenario.NodeGroup, most int, size string) Lever {
	return Lever{Steps: most, At: func(count int) Change {
		group := model
		group.Count = &count
		return Change{Nodes: &group, Phrase: textfmt.Count(count, "more node") + " of " + size}
	}}
}
