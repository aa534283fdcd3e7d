package explain

import (
	"cmp"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
	"go.yaml.in/yaml/v3"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/formats"
	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/allocation"
	"github.com/fairground-sim/fairground/core/scenario"
)

// write returns a scenario file that makes the changes when it is given after the
// user's own, or nothing if there can be none.
func (w *World) write(changes []account.Change) string {
	file := scenario.Scenario{Version: scenario.Version}
	for _, change := range changes {
		if change.Nodes != nil {
			w.addNodes(&file, *change.Nodes)
		}
		for _, edit := range change.Edits {
			if !w.addEdit(&file, edit) {
				return ""
			}
		}
	}
	for _, event := range w.Scenario.Events {
		if again := undoing(event, changes); again != nil {
			file.Events = append(file.Events, scenario.Event{At: event.At, Refresh: again})
		}
	}
	return asYAML(&file)
}

// undoing returns nil unless the event is a refresh that undoes some of the changes. Then it returns one that makes those again.
func undoing(event scenario.Event, changes []account.Change) *scenario.Refresh {
	if event.Refresh == nil {
		return nil
	}
	var again scenario.Refresh
	for _, change := range changes {
		for _, edit := range change.Edits {
			isSet := func(p scenario.Property) bool { return p.Name == edit.Name }
			if edit.Place == account.Property && slices.ContainsFunc(event.Refresh.Config, isSet) {
				again.Config = append(again.Config, scenario.Property{Name: edit.Name, Value: valueOf(edit)})
			} else if edit.Place == account.Element && event.Refresh.Allocations != nil {
				if edited := withElement(cmp.Or(again.Allocations, event.Refresh.Allocations), edit); edited != nil {
					again.Allocations = edited
				}
			}
		}
	}
	if again.Config == nil && again.Allocations == nil {
		return nil
	}
	return &again
}

// withElement returns nil if the file has no place for the edit.
func withElement(file *scenario.Allocations, edit account.Edit) *scenario.Allocations {
	if edited, ok := allocation.Open(file).With(edit.Of, edit.Name, edit.To); ok {
		return &scenario.Allocations{XML: edited}
	}
	return nil
}

func (w *World) addNodes(file *scenario.Scenario, group scenario.NodeGroup) {
	known := slices.Clone(w.Scenario.Nodes)
	for _, event := range w.Scenario.Events {
		known = append(known, event.AddNodes...)
	}
	group.Name = "extra"
	for slices.ContainsFunc(known, func(other scenario.NodeGroup) bool { return metric.IsCopy(other.Name, group.Name) }) {
		group.Name = "more-" + group.Name
	}
	if w.NodesReplaced {
		file.Events = append(file.Events, scenario.Event{AddNodes: []scenario.NodeGroup{group}})
	} else {
		file.Nodes = append(file.Nodes, group)
	}
}

func (w *World) addEdit(file *scenario.Scenario, edit account.Edit) bool {
	property := scenario.Property{Name: edit.Name, Value: valueOf(edit)}
	switch edit.Place {
	case account.Property:
		file.Config = append(file.Config, property)
	case account.Element:
		file.Allocations = withElement(cmp.Or(file.Allocations, w.Scenario.Allocations), edit)
		return file.Allocations != nil
	case account.TopologyKey:
		if len(file.Topologies) == 0 {
			file.Topologies = []scenario.Topology{{Name: edit.Of}}
		}
		file.Topologies[0].Config = append(file.Topologies[0].Config, property)
	case account.AppKey:
		// A trace's job has no entry to replace.
		i := slices.IndexFunc(w.Scenario.Apps, func(a scenario.App) bool {
			return a.Count == nil && a.Name == edit.Of || a.Count != nil && metric.IsCopy(edit.Of, a.Name)
		})
		if i < 0 {
			return false
		}
		if file.Apps == nil {
			file.Apps = []scenario.App{w.Scenario.Apps[i]}
		}
		if edit.Name == "queue" {
			file.Apps[0].Queue = edit.To
			break
		}
		lifetime, err := formats.ParseDuration(edit.To)
		file.Apps[0].Lifetime = lifetime
		return err == nil
	}
	return true
}

// valueOf is an edit's text or, if that spells one, a map.
func valueOf(edit account.Edit) any {
	var fields map[string]any
	if json.Unmarshal([]byte(edit.To), &fields) == nil && fields != nil {
		return fields
	}
	return edit.To
}

// asYAML goes by way of JSON, for which the scenario's types have their spellings.
func asYAML(file *scenario.Scenario) string {
	var tree yaml.Node
	if encoded, err := json.Marshal(file); err != nil || yaml.Unmarshal(encoded, &tree) != nil {
		return ""
	}
	plain(&tree)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if encoder.Encode(&tree) != nil || encoder.Close() != nil {
		return ""
	}
	return text.String()
}

// plain drops JSON's brackets and quotes. The encoder puts back those that are needed.
func plain(n *yaml.Node) {
	n.Style = 0
	for _, child := range n.Content {
		plain(child)
	}
}
