package storm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// visualization has the streams from topology/<id>/visualization, which does not name its topology.
type visualization struct {
	at     scenario.Source
	inputs map[string][]scenario.Input
	used   bool
}

func isVisualization(root *yamltree.Node) bool {
	return root.Kind == yamltree.Map && len(root.Items) > 0 && root.Items[0].Get(":inputs") != nil
}

func (u uiReader) readVisualization(root *yamltree.Node) *visualization {
	v := &visualization{at: root.Source, inputs: map[string][]scenario.Input{}}
	isListed := map[string]bool{}
	for _, component := range root.Items {
		isListed[component.Key] = true
	}
	for _, component := range root.Items {
		if strings.HasPrefix(component.Key, "__") {
			continue
		}
		v.inputs[component.Key] = nil
		for _, edge := range component.Get(":inputs").Children() {
			var input scenario.Input
			u.require(edge, ":component", &input.From)
			u.optional(edge, ":grouping", &input.Grouping)
			if strings.HasPrefix(strings.ToLower(input.Grouping), "custom") {
				input.Grouping = "custom"
			}
			switch {
			case strings.HasPrefix(input.From, "__") || input.From == "":
			case !isListed[input.From]:
				u.findings.Errorf(edge.Source, "unknown-name",
					"%s reads from %s, which is not in this file", format.Quote(component.Key), format.Quote(input.From))
			default:
				v.inputs[component.Key] = append(v.inputs[component.Key], input)
			}
		}
	}
	return v
}

// finishPages gives the UI's topologies their streams. As these topologies are running
// already, it puts them before the others, the oldest first.
func (r *Reader) finishPages(whole *scenario.Scenario, findings *finding.List) {
	if findings.Failed() {
		return // A file that could not be read would be reported a second time, as missing.
	}
	uptimes := map[string]int{}
	for _, page := range r.pages {
		for _, t := range whole.Topologies {
			if len(t.Components) > 0 && t.Components[0].Source.File == page.at.File {
				uptimes[t.Name] = 1 + page.uptime
				r.connect(t, page, findings)
			}
		}
	}
	slices.SortStableFunc(whole.Topologies, func(a, b scenario.Topology) int { return cmp.Compare(uptimes[b.Name], uptimes[a.Name]) })
	for _, v := range r.visualizations {
		if !v.used {
			findings.Warnf(v.at, "unused-file",
				"no topology has exactly these components; give the Storm UI's topology/<id> with its visualization")
		}
	}
}

func (r *Reader) connect(t scenario.Topology, page *topologyPage, findings *finding.List) {
	var found *visualization
	for _, v := range r.visualizations {
		if slices.Equal(slices.Sorted(maps.Keys(v.inputs)), page.names) {
			found, v.used = v, true
		}
	}
	if found == nil && len(page.spouts) < len(page.names) {
		findings.Warnf(page.at, "incomplete",
			"the page has no streams, so each bolt of %s is assumed to read from the first spout; "+
				"that can change where executors are placed, so give topology/<id>/visualization too", format.Quote(t.Name))
	}
	for i := len(page.spouts); i < len(t.Components); i++ {
		if found != nil {
			t.Components[i].Inputs = found.inputs[t.Components[i].Name]
		} else if len(page.spouts) > 0 {
			t.Components[i].Inputs = []scenario.Input{{From: page.spouts[0]}}
		}
	}
}
