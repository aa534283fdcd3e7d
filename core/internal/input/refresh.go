package input

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/scenario"
)

// fillRefresh reads the files that a refresh event names into its config.
func (l *loader) fillRefresh(refresh *scenario.Refresh, by *input, at scenario.Source) {
	var layers []layer
	for _, name := range refresh.Files {
		if in := l.include(name, at); in != nil {
			layers = l.flatten(layers, layer{input: in, namedBy: by})
		}
	}
	layers = l.arrange(layers)
	whole := l.combine(layers)
	if len(refresh.Files) > 0 && whole.Config == nil && whole.Allocations == nil && !l.findings.Failed() {
		l.findings.Errorf(at, "unknown-format", "%s holds no configuration to refresh with", refresh.Files[0])
	}
	l.overlay(whole, &scenario.Scenario{Config: refresh.Config, Allocations: refresh.Allocations})
	*refresh = scenario.Refresh{Config: whole.Config, Allocations: whole.Allocations}
	if l.refreshed == nil {
		l.refreshed = map[*scenario.Refresh][]layer{}
	}
	l.refreshed[refresh] = slices.DeleteFunc(layers, func(each layer) bool { return each.kind == overrides })
}

// settleRefreshes makes each refresh with a whole file unset what that file no longer has.
// Layers are those that the run starts with.
func (l *loader) settleRefreshes(whole *scenario.Scenario, layers []layer) {
	events := slices.DeleteFunc(slices.Clone(whole.Events), func(e scenario.Event) bool { return e.Refresh == nil })
	if len(events) == 0 {
		return
	}
	slices.SortStableFunc(events, func(a, b scenario.Event) int { return cmp.Compare(a.At, b.At) })
	for _, event := range events {
		files := l.refreshed[event.Refresh]
		delete(l.refreshed, event.Refresh)
		var unset scenario.Config
		for _, file := range files {
			var gone scenario.Config
			layers, gone = without(layers, file.kind)
			for _, p := range gone {
				unset = append(unset, scenario.Property{Name: p.Name, Value: valueBelow(layers, p.Name), Source: event.Source})
			}
		}
		layers = append(layers, files...)
		event.Refresh.Config = append(unset, event.Refresh.Config...)
	}
}

// without takes out the layers of a kind, and returns their properties.
func without(layers []layer, k kind) (rest []layer, gone scenario.Config) {
	for _, each := range layers {
		if each.kind == k {
			gone = append(gone, each.content.Config...)
		} else {
			rest = append(rest, each)
		}
	}
	return rest, gone
}

// valueBelow is the value that the other whole files give a property, or nil.
func valueBelow(layers []layer, name string) any {
	for _, each := range slices.Backward(layers) {
		if p, isSet := each.properties()[name]; isSet && each.kind != overrides {
			return p.Value
		}
	}
	return nil
}
