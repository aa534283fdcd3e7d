package diagnosis

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Lever is a guess at what would help, with positions from 1, the smallest
// change, to Steps. Only a run shows whether it does.
type Lever struct {
	Steps int
	At    func(step int) Change
}

// Change is one position of a Lever.
type Change struct {
	Edits []Edit
	// Nodes, unless nil, are added. Their name is chosen later.
	Nodes *scenario.NodeGroup
	// Phrase follows "with" in a sentence. If it is empty, the Edits are listed.
	Phrase string
	// Assumption is a sentence on what the change relies on, and a run cannot show.
	Assumption string
}

// Edit is a new value, and the kind of place in which it goes.
type Edit struct {
	report.Edit
	Place Place
	// Override makes an edit whose Place is AppKey.
	Override scenario.Override
}

// Place is a kind of place for a value.
type Place int

// The places. All but a Property belong to what their Setting's Of names.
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

// Switch is a lever with one position.
func Switch(edits ...Edit) Lever { return Only(Change{Edits: edits}) }

// Only is a lever whose one position is the change.
func Only(change Change) Lever {
	return Lever{Steps: min(len(change.Edits), 1), At: func(int) Change { return change }}
}

// Dial turns a number to each multiple of step after from, as far as the first that reaches to.
// A negative step turns it down. Suffix follows the number.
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

// The steps in which operators write such values.
const (
	FractionStep = 0.05
	PercentStep  = 5
	FactorStep   = 0.5
)

// RaiseFraction turns a fraction up to 1: by hundredths as far as 0.1, and then by twentieths.
func (p Place) RaiseFraction(s report.Setting, from float64) Lever {
	fine, coarse := p.Dial(s, from, 0.1, 0.01, ""), p.Dial(s, max(from, 0.1), 1, FractionStep, "")
	return Lever{Steps: fine.Steps + coarse.Steps, At: func(step int) Change {
		if step <= fine.Steps {
			return fine.At(step)
		}
		return coarse.At(step - fine.Steps)
	}}
}

// LowerPercent turns a percentage down in steps of five, and never below least.
func (p Place) LowerPercent(s report.Setting, from, least float64, suffix string) Lever {
	to := max(math.Ceil(least/PercentStep-1e-6), 1) * PercentStep
	return p.Dial(s, from, to, -PercentStep, suffix)
}

// With adds the same edits at each of a lever's positions.
func (l Lever) With(edits ...Edit) Lever {
	return Lever{Steps: l.Steps, At: func(step int) Change {
		change := l.At(step)
		change.Edits = append(change.Edits[:len(change.Edits):len(change.Edits)], edits...)
		return change
	}}
}

// MoreNodes adds up to most nodes like a model, which size describes.
func MoreNodes(model scenario.NodeGroup, most int, size string) Lever {
	return Lever{Steps: most, At: func(count int) Change {
		group := model
		group.Count = &count
		return Change{Nodes: &group, Phrase: textfmt.Count(count, "more node") + " of " + size}
	}}
}
