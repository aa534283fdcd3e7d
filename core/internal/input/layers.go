package input

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/scenario"
)

// layer is one file's place among the others. A file that two scenarios name has two.
type layer struct {
	*input
	kind kind
	// namedBy is the scenario that lists the file. It is nil for a file that was given.
	namedBy *input
	// isOwn says that it comes with one side of a comparison, and not with the files that both have.
	isOwn bool
	// position tells two layers of one file apart.
	position int
}

// flatten appends a file's layers: those of the files that it names, and then its own.
func (l *loader) flatten(layers []layer, of layer) []layer {
	if len(layers) > maxLayers {
		l.findings.Errorf(scenario.Source{}, "limit", "the files name each other more than %d times, which is the limit", maxLayers)
		return layers
	}
	l.use(of.input)
	for _, part := range of.parts {
		layers = l.flatten(layers, layer{input: part, namedBy: of.input, isOwn: of.isOwn})
	}
	if of.content != nil {
		of.kind, of.position = kindOf(of.input), len(layers)
		layers = append(layers, of)
	}
	return layers
}

// arrange drops the files that others replace, and puts the rest in the order in which they apply.
// Whole files go first, in Hadoop's or Storm's order. Scenarios and overrides lie on top, in the order given.
func (l *loader) arrange(layers []layer) []layer {
	markOverrides(layers)
	byKind := map[kind][]layer{}
	for _, each := range layers {
		byKind[each.kind] = append(byKind[each.kind], each)
	}
	var kept []layer
	for _, each := range layers {
		alike := byKind[each.kind]
		if each.kind == overrides {
			kept = append(kept, each)
		} else if len(alike) > maxOfAKind {
			l.findings.Errorf(scenario.Source{}, "limit", "more than %d of the files are a %s, which is the limit", maxOfAKind, each.kind)
		} else if by := replacement(each, alike); by == nil {
			kept = append(kept, each)
		} else {
			l.warnOfLoss(each, *by)
		}
	}
	l.warnOfHiddenValues(kept)
	slices.SortStableFunc(kept, func(a, b layer) int { return cmp.Compare(a.kind.order(), b.kind.order()) })
	return kept
}

// markOverrides tells a properties file of overrides from a whole one. It is whole only if no XML has listed the queues before it.
func markOverrides(layers []layer) {
	afterXML := false
	for i := range layers {
		if each := &layers[i]; each.kind == capacityScheduler && each.form != properties {
			afterXML = true
		} else if each.kind == capacityScheduler && afterXML {
			each.kind = overrides
		}
	}
}

// replacement returns the layer that takes the place of old, or nil. Alike has those of its kind, in order.
func replacement(old layer, alike []layer) *layer {
	for _, other := range slices.Backward(alike) {
		if replaces(other, old) {
			return &other
		}
	}
	return nil
}

func replaces(other, old layer) bool {
	isLater := other.position > old.position
	bothGiven := other.namedBy == nil && old.namedBy == nil
	bothNamedSo := isNamedAsKind(other) && isNamedAsKind(old)
	switch {
	case other.input == old.input:
		return isLater
	case bothGiven && old.kind.comesInParts() && !bothNamedSo && !isEditOf(other, old):
		return false
	case other.isOwn != old.isOwn:
		return other.isOwn
	case (other.namedBy == nil) != (old.namedBy == nil):
		return other.namedBy == nil
	}
	// One scenario that lists two files of a kind means to lay one over the other.
	return isLater && (bothGiven || other.namedBy != old.namedBy)
}

// isEditOf reports whether a file sets at least half of the properties that old sets.
func isEditOf(edited, old layer) bool {
	was, is := old.properties(), edited.properties()
	shared, all := 0, 0
	for name := range was {
		// A stored copy lacks the other names, and must be taken as its original is.
		if !known.IsNotable(name) {
			continue
		}
		all++
		if _, kept := is[name]; kept {
			shared++
		}
	}
	return 2*shared >= all && (all > 0 || len(was) == 0)
}

// warnOfLoss speaks up where a file may have been meant as an addition to the one that it replaces.
func (l *loader) warnOfLoss(old, by layer) {
	if old.kind.comesInParts() && !isNamedAsKind(by) && !isEditOf(by, old) {
		l.findings.Warnf(scenario.Source{File: by.Name}, "replaced-file",
			"this file takes the place of %s, whose other settings no longer hold; to change only some settings, put them in a scenario's config", old.Name)
	}
}

// warnOfHiddenValues names the values of a given file that an earlier scenario's config overrides.
func (l *loader) warnOfHiddenValues(layers []layer) {
	onTop := map[string]scenario.Property{}
	for _, each := range layers {
		for _, p := range each.content.Config {
			above, isSet := onTop[p.Name]
			value, _ := above.Value.(string)
			if each.kind == overrides {
				onTop[p.Name] = p
			} else if isSet && each.namedBy == nil && p.Value != value && known.Reads(p.Name) && p.Name != userPoolsKey {
				l.findings.Warnf(p.Source, "overridden", "%s has no effect here, because %s:%d overrides it", p.Name, above.Source.File, above.Source.Line)
			}
		}
	}
}

// combine lays arranged layers over each other.
func (l *loader) combine(layers []layer) *scenario.Scenario {
	whole := &scenario.Scenario{Version: scenario.Version}
	for _, each := range layers {
		l.overlay(whole, each.content)
	}
	whole.Config = l.finals.enforce(whole.Config, l.findings)
	return whole
}

// InForce returns the properties that hold, by name.
func InForce(config scenario.Config) map[string]scenario.Property {
	set := make(map[string]scenario.Property, len(config))
	for _, p := range config {
		set[p.Name] = p
		if p.Value == nil {
			delete(set, p.Name)
		}
	}
	return set
}
