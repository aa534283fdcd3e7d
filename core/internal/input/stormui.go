package input

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// isStormPage knows the answers of the Storm UI's /api/v1.
func isStormPage(root *yamltree.Node) bool {
	return root.Get("supervisors") != nil || root.Get("schedulerDisplayResource") != nil || isTopologyPage(root) || isDrawing(root)
}

func isTopologyPage(root *yamltree.Node) bool {
	return root.Get("id") != nil && root.Get("spouts") != nil
}

func isDrawing(root *yamltree.Node) bool {
	return root.Kind == yamltree.Map && len(root.Items) > 0 && root.Items[0].Get(":inputs") != nil
}

func (l *loader) parseStormPage(in *input, root *yamltree.Node) *scenario.Scenario {
	sc := &scenario.Scenario{Scheduler: scenario.Storm}
	switch supervisors := root.Get("supervisors"); {
	case isDrawing(root):
		l.readDrawing(root)
	case isTopologyPage(root):
		sc.Topologies = []scenario.Topology{l.readTopologyPage(root)}
	case supervisors != nil && supervisors.Kind == yamltree.List:
		for _, entry := range supervisors.Items {
			l.readSupervisor(entry, sc)
		}
	default:
		in.unknown = "this answer of the Storm UI has too little in it; save supervisor/summary, cluster/configuration, topology/<id> and topology/<id>/visualization"
		return nil
	}
	return sc
}

// pick decodes one field of a page, whose many others do not matter. It reports whether the field has a value.
func (l *loader) pick(page *yamltree.Node, key string, into any) bool {
	n := page.Get(key)
	if n == nil || n.Kind == yamltree.Null {
		return false
	}
	decode(n, into, l.findings)
	return true
}

func (l *loader) require(page *yamltree.Node, key string, into any) {
	if !l.pick(page, key, into) || page.Get(key).Kind == yamltree.Scalar && strings.TrimSpace(page.Get(key).Text) == "" {
		l.findings.Errorf(page.Source, "missing-key", "this entry needs %q", key)
	}
}

func (l *loader) readSupervisor(entry *yamltree.Node, sc *scenario.Scenario) {
	group := scenario.NodeGroup{Resources: scenario.Resources{}, Source: entry.Source}
	l.require(entry, "id", &group.Name)
	l.require(entry, "slotsTotal", &group.Slots)
	l.pick(entry, "host", &group.Host)
	// A scenario's amounts are whole, so a fraction takes a smaller unit.
	set := func(name string, amount, parts float64, unit string) {
		switch {
		case amount < 0 || amount > maxAmount:
			l.findings.Errorf(entry.Source, "bad-value", "%s must be from 0 to %d", name, int64(maxAmount))
		case amount == math.Trunc(amount):
			group.Resources[name] = scenario.Quantity{Value: int64(amount)}
		default:
			group.Resources[name] = scenario.Quantity{Value: int64(math.Round(amount * parts)), Unit: unit}
		}
	}
	var amount float64
	if l.pick(entry, "totalMem", &amount) {
		set("memory", amount, 1024, "Ki")
	}
	if l.pick(entry, "totalCpu", &amount) {
		set("cpu", amount, 1000, "m")
	}
	generics := l.genericAmounts(entry, "totalGenericResources")
	for _, name := range slices.Sorted(maps.Keys(generics)) {
		set(name, generics[name], 1000, "m")
	}
	sc.Nodes = append(sc.Nodes, group)
	if blacklisted := false; l.pick(entry, "blacklisted", &blacklisted) && blacklisted {
		sc.Events = append(sc.Events, scenario.Event{DrainNode: group.Name, Source: entry.Source})
	}
}

// genericAmounts reads a text such as "gpu.count=1.0 disk=2.0".
func (l *loader) genericAmounts(page *yamltree.Node, key string) (amounts map[string]float64) {
	var text string
	l.pick(page, key, &text)
	for item := range strings.FieldsSeq(text) {
		name, figure, _ := strings.Cut(item, "=")
		amount, err := strconv.ParseFloat(figure, 64)
		if err != nil || math.IsNaN(amount) {
			l.findings.Errorf(page.Get(key).Source, "bad-value", "%s must be of the form gpu.count=1.0 disk=2.0, not %s", key, quoted(text))
			return nil
		}
		amounts = overlayMap(amounts, map[string]float64{name: amount})
	}
	return amounts
}

// topologyPage is what topology/<id> leaves to be settled.
type topologyPage struct {
	at            scenario.Source
	uptime        int
	spouts, names []string
}

func (l *loader) readTopologyPage(root *yamltree.Node) scenario.Topology {
	t, page := scenario.Topology{Source: root.Source}, &topologyPage{at: root.Source}
	l.require(root, "name", &t.Name)
	l.pick(root, "uptimeSeconds", &page.uptime)
	if workers := root.Get("workers"); !l.pick(root, "owner", &t.User) && workers != nil && len(workers.Items) > 0 {
		l.pick(workers.Items[0], "owner", &t.User)
	}
	// The rest is a copy of the cluster's settings.
	l.pick(root, "configuration", &t.Config)
	t.Config = slices.DeleteFunc(t.Config, func(p scenario.Property) bool {
		return !strings.HasPrefix(p.Name, "topology.") && !strings.HasPrefix(p.Name, "worker.")
	})
	for _, kind := range []string{"spout", "bolt"} {
		for _, entry := range cmp.Or(root.Get(kind+"s"), &yamltree.Node{}).Items {
			if c := l.readComponent(entry, kind); !strings.HasPrefix(c.Name, "__") {
				t.Components, page.names = append(t.Components, c), append(page.names, c.Name)
			}
		}
		if kind == "spout" {
			page.spouts = slices.Clone(page.names)
		}
	}
	if t.Name != "" && slices.ContainsFunc(t.Components, func(c scenario.Component) bool { return c.OnHeap == nil }) {
		l.findings.Warnf(root.Source, "incomplete", "the page does not say what each component of %s asks for, so the configured defaults are used", quoted(t.Name))
	}
	for _, key := range []string{"requestedSharedOnHeapMem", "requestedSharedOffHeapMem"} {
		if shared := 0.0; l.pick(root, key, &shared) && shared > 0 {
			l.findings.Warnf(root.Get(key).Source, "not-modelled", "%s is left out, as the page does not say which components share it; describe the topology in a scenario to count it", key)
		}
	}
	slices.Sort(page.names)
	l.storm.pages = append(l.storm.pages, page)
	return t
}

func (l *loader) readComponent(entry *yamltree.Node, kind string) scenario.Component {
	c := scenario.Component{Resources: l.genericAmounts(entry, "requestedGenericResourcesComp"), Source: entry.Source}
	l.require(entry, kind+"Id", &c.Name)
	l.require(entry, "executors", &c.Parallelism)
	l.pick(entry, "tasks", &c.Tasks)
	l.pick(entry, "requestedCpu", &c.CPU)
	l.pick(entry, "requestedMemOnHeap", &c.OnHeap)
	l.pick(entry, "requestedMemOffHeap", &c.OffHeap)
	return c
}

// drawing is the edges from topology/<id>/visualization, which does not name its topology.
type drawing struct {
	at     scenario.Source
	inputs map[string][]scenario.Input
	used   bool
}

func (l *loader) readDrawing(root *yamltree.Node) {
	d := &drawing{at: root.Source, inputs: map[string][]scenario.Input{}}
	drawn := map[string]bool{}
	for _, component := range root.Items {
		drawn[component.Key] = true
	}
	for _, component := range root.Items {
		if strings.HasPrefix(component.Key, "__") {
			continue
		}
		d.inputs[component.Key] = nil
		for _, edge := range cmp.Or(component.Get(":inputs"), &yamltree.Node{}).Items {
			var input scenario.Input
			l.require(edge, ":component", &input.From)
			if l.pick(edge, ":grouping", &input.Grouping); strings.HasPrefix(strings.ToLower(input.Grouping), "custom") {
				input.Grouping = "custom"
			}
			switch {
			case strings.HasPrefix(input.From, "__") || input.From == "":
			case !drawn[input.From]:
				l.findings.Errorf(edge.Source, "unknown-name", "%s reads from %s, which is not in this file", quoted(component.Key), quoted(input.From))
			default:
				d.inputs[component.Key] = append(d.inputs[component.Key], input)
			}
		}
	}
	l.storm.drawings = append(l.storm.drawings, d)
}

// settlePages gives the UI's topologies their edges. As they are running already,
// it puts them before the others, the oldest first.
func (l *loader) settlePages(whole *scenario.Scenario) {
	if l.findings.Failed() {
		return // a file that could not be read would be reported again, as absent
	}
	uptimes := map[string]int{}
	for _, page := range l.storm.pages {
		for _, t := range whole.Topologies {
			if len(t.Components) > 0 && t.Components[0].Source.File == page.at.File {
				uptimes[t.Name] = 1 + page.uptime
				l.connect(t, page)
			}
		}
	}
	slices.SortStableFunc(whole.Topologies, func(a, b scenario.Topology) int { return cmp.Compare(uptimes[b.Name], uptimes[a.Name]) })
	for _, d := range l.storm.drawings {
		if !d.used {
			l.findings.Warnf(d.at, "unused-file", "no topology has just these components; give the Storm UI's topology/<id> with its visualization")
		}
	}
}

func (l *loader) connect(t scenario.Topology, page *topologyPage) {
	var found *drawing
	for _, d := range l.storm.drawings {
		if slices.Equal(slices.Sorted(maps.Keys(d.inputs)), page.names) {
			found, d.used = d, true
		}
	}
	if found == nil && len(page.spouts) < len(page.names) {
		l.findings.Warnf(page.at, "incomplete", "the page has no streams, so each bolt of %s is taken to read from the first spout; "+
			"that can change where executors land, so give topology/<id>/visualization too", quoted(t.Name))
	}
	for i := len(page.spouts); i < len(t.Components); i++ {
		if found != nil {
			t.Components[i].Inputs = found.inputs[t.Components[i].Name]
		} else if len(page.spouts) > 0 {
			t.Components[i].Inputs = []scenario.Input{{From: page.spouts[0]}}
		}
	}
}
