package storm

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/decode"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/units"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// IsUIResponse recognises the responses of the Storm UI's /api/v1.
func IsUIResponse(file *format.File) bool {
	root := file.YAML
	return root.Get("supervisors") != nil || root.Get("schedulerDisplayResource") != nil || isTopologyPage(root) || isVisualization(root)
}

func isTopologyPage(root *yamltree.Node) bool {
	return root.Get("id") != nil && root.Get("spouts") != nil
}

// ReadUIResponse reads supervisor/summary, topology/<id> or topology/<id>/visualization.
func (r *Reader) ReadUIResponse(file *format.File) *scenario.Scenario {
	sc := &scenario.Scenario{Scheduler: scenario.Storm}
	u, root := uiReader{file.Findings}, file.YAML
	supervisors := root.Get("supervisors")
	switch {
	case isVisualization(root):
		r.visualizations = append(r.visualizations, u.readVisualization(root))
	case isTopologyPage(root):
		topology, page := u.readTopologyPage(root)
		sc.Topologies = []scenario.Topology{topology}
		r.pages = append(r.pages, page)
	case supervisors != nil && supervisors.Kind == yamltree.List:
		for _, entry := range supervisors.Items {
			u.readSupervisor(entry, sc)
		}
	default:
		file.Unknown = "this response of the Storm UI has too little in it; " +
			"save supervisor/summary, cluster/configuration, topology/<id> and topology/<id>/visualization"
		return nil
	}
	return sc
}

type uiReader struct{ findings *finding.List }

// optional decodes one field of a response, and ignores the many others. It reports whether the field has a value.
func (u uiReader) optional(page *yamltree.Node, key string, into any) bool {
	n := page.Get(key)
	if n == nil || n.Kind == yamltree.Null {
		return false
	}
	decode.Into(n, into, u.findings)
	return true
}

func (u uiReader) require(page *yamltree.Node, key string, into any) {
	if !u.optional(page, key, into) || page.Get(key).IsBlank() {
		u.findings.Errorf(page.Source, "missing-key", "this entry needs %q", key)
	}
}

func (u uiReader) readSupervisor(entry *yamltree.Node, sc *scenario.Scenario) {
	group := scenario.NodeGroup{Resources: scenario.Resources{}, Source: entry.Source}
	u.require(entry, "id", &group.Name)
	u.require(entry, "slotsTotal", &group.Slots)
	u.optional(entry, "host", &group.Host)
	// A scenario's amounts are whole, so a fraction is written in a smaller unit.
	set := func(name string, amount, parts float64, unit string) {
		switch {
		case amount < 0 || amount > units.MaxAmount:
			u.findings.Errorf(entry.Source, "bad-value", "%s must be from 0 to %d", name, int64(units.MaxAmount))
		case amount == math.Trunc(amount):
			group.Resources[name] = scenario.Quantity{Value: int64(amount)}
		default:
			group.Resources[name] = scenario.Quantity{Value: int64(math.Round(amount * parts)), Unit: unit}
		}
	}
	var amount float64
	if u.optional(entry, "totalMem", &amount) {
		set("memory", amount, 1024, "Ki")
	}
	if u.optional(entry, "totalCpu", &amount) {
		set("cpu", amount, 1000, "m")
	}
	generics := u.genericAmounts(entry, "totalGenericResources")
	for _, name := range slices.Sorted(maps.Keys(generics)) {
		set(name, generics[name], 1000, "m")
	}
	sc.Nodes = append(sc.Nodes, group)
	blacklisted := false
	if u.optional(entry, "blacklisted", &blacklisted) && blacklisted {
		sc.Events = append(sc.Events, scenario.Event{DrainNode: group.Name, Source: entry.Source})
	}
}

// genericAmounts reads a text such as "gpu.count=1.0 disk=2.0".
func (u uiReader) genericAmounts(page *yamltree.Node, key string) (amounts map[string]float64) {
	var text string
	u.optional(page, key, &text)
	for item := range strings.FieldsSeq(text) {
		name, number, _ := strings.Cut(item, "=")
		amount, err := strconv.ParseFloat(number, 64)
		if err != nil || math.IsNaN(amount) {
			u.findings.Errorf(page.Get(key).Source, "bad-value",
				"%s must be of the form gpu.count=1.0 disk=2.0, not %s", key, format.Quote(text))
			return nil
		}
		if amounts == nil {
			amounts = map[string]float64{}
		}
		amounts[name] = amount
	}
	return amounts
}

// topologyPage is what Finish needs to know of a response of topology/<id>.
type topologyPage struct {
	at            scenario.Source
	uptime        int
	spouts, names []string
}

func (u uiReader) readTopologyPage(root *yamltree.Node) (scenario.Topology, *topologyPage) {
	t, page := scenario.Topology{Source: root.Source}, &topologyPage{at: root.Source}
	u.require(root, "name", &t.Name)
	u.optional(root, "uptimeSeconds", &page.uptime)
	workers := root.Get("workers")
	if !u.optional(root, "owner", &t.User) && workers != nil && len(workers.Items) > 0 {
		u.optional(workers.Items[0], "owner", &t.User)
	}
	u.optional(root, "configuration", &t.Config)
	// The other settings are copies of the cluster's.
	t.Config = slices.DeleteFunc(t.Config, func(p scenario.Property) bool {
		return !strings.HasPrefix(p.Name, "topology.") && !strings.HasPrefix(p.Name, "worker.")
	})
	for _, kind := range []string{"spout", "bolt"} {
		for _, entry := range root.Get(kind + "s").Children() {
			c := u.readComponent(entry, kind)
			if !strings.HasPrefix(c.Name, "__") {
				t.Components = append(t.Components, c)
				page.names = append(page.names, c.Name)
			}
		}
		if kind == "spout" {
			page.spouts = slices.Clone(page.names)
		}
	}
	lacksMemory := func(c scenario.Component) bool { return c.OnHeap == nil }
	if t.Name != "" && slices.ContainsFunc(t.Components, lacksMemory) {
		u.findings.Warnf(root.Source, "incomplete",
			"the page does not say what each component of %s asks for, so the configured defaults are used", format.Quote(t.Name))
	}
	for _, key := range []string{"requestedSharedOnHeapMem", "requestedSharedOffHeapMem"} {
		shared := 0.0
		if u.optional(root, key, &shared) && shared > 0 {
			u.findings.Warnf(root.Get(key).Source, "not-modelled",
				"%s is left out, as the page does not say which components share it; describe the topology in a scenario to count it",
				key)
		}
	}
	slices.Sort(page.names)
	return t, page
}

func (u uiReader) readComponent(entry *yamltree.Node, kind string) scenario.Component {
	c := scenario.Component{Resources: u.genericAmounts(entry, "requestedGenericResourcesComp"), Source: entry.Source}
	u.require(entry, kind+"Id", &c.Name)
	u.require(entry, "executors", &c.Parallelism)
	u.optional(entry, "tasks", &c.Tasks)
	u.optional(entry, "requestedCpu", &c.CPU)
	u.optional(entry, "requestedMemOnHeap", &c.OnHeap)
	u.optional(entry, "requestedMemOffHeap", &c.OffHeap)
	return c
}
