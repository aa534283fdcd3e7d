package input

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// fluxFile has every key that Flux accepts, as Flux refuses any other. The nodes are kept as they are.
type fluxFile struct {
	Name           string          `json:"name,omitempty"`
	Config         scenario.Config `json:"config,omitempty"`
	Includes       []fluxInclude   `json:"includes,omitempty"`
	Spouts         []fluxVertex    `json:"spouts,omitempty"`
	Bolts          []fluxVertex    `json:"bolts,omitempty"`
	Streams        []fluxStream    `json:"streams,omitempty"`
	TopologySource *yamltree.Node  `json:"topologySource,omitempty"`
	Components     *yamltree.Node  `json:"components,omitempty"`
	WorkerHooks    *yamltree.Node  `json:"workerHooks,omitempty"`
	Source         scenario.Source `json:"-"`
	// reached says that the file is part of a topology, or is included by such a part.
	reached bool
}

type fluxInclude struct {
	File string `json:"file"`
	// Resource says that the file is in the topology's jar.
	Resource bool            `json:"resource,omitempty"`
	Override bool            `json:"override,omitempty"`
	Source   scenario.Source `json:"-"`
}

type fluxVertex struct {
	ID              string          `json:"id"`
	Parallelism     *yamltree.Node  `json:"parallelism,omitempty"`
	Tasks           *yamltree.Node  `json:"numTasks,omitempty"`
	CPU             *yamltree.Node  `json:"cpuLoad,omitempty"`
	OnHeap          *yamltree.Node  `json:"onHeapMemoryLoad,omitempty"`
	OffHeap         *yamltree.Node  `json:"offHeapMemoryLoad,omitempty"`
	ConfigMethods   *yamltree.Node  `json:"configMethods,omitempty"`
	ClassName       *yamltree.Node  `json:"className,omitempty"`
	ConstructorArgs *yamltree.Node  `json:"constructorArgs,omitempty"`
	Properties      *yamltree.Node  `json:"properties,omitempty"`
	Factory         *yamltree.Node  `json:"factory,omitempty"`
	FactoryArgs     *yamltree.Node  `json:"factoryArgs,omitempty"`
	Source          scenario.Source `json:"-"`
}

type fluxStream struct {
	Name     *yamltree.Node `json:"name,omitempty"`
	From     string         `json:"from"`
	To       string         `json:"to"`
	Grouping struct {
		Type        string         `json:"type"`
		StreamID    string         `json:"streamId,omitempty"`
		Args        *yamltree.Node `json:"args,omitempty"`
		CustomClass *yamltree.Node `json:"customClass,omitempty"`
	} `json:"grouping"`
	Source scenario.Source `json:"-"`
}

// isFlux leaves a file that has only config to the scenario's reader, which makes the same of it.
func isFlux(root *yamltree.Node) bool {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return root.Get(key) != nil })
	}
	return has("spouts", "bolts", "streams", "topologySource") ||
		has("name", "includes", "components", "workerHooks") && !has("version", "scheduler", "files", "nodes", "apps", "traces", "topologies", "events")
}

func (l *loader) parseFlux(in *input, root *yamltree.Node) *scenario.Scenario {
	in.flux = &fluxFile{}
	decode(root, in.flux, l.findings)
	for _, include := range in.flux.Includes {
		l.findInclude(include)
	}
	return nil
}

// findInclude falls back on the base name, as Flux looks in a jar or in the folder from
// which it is run, and neither is known. It also returns the name under which to send the file.
func (l *loader) findInclude(include fluxInclude) (found *input, wanted string) {
	base := path.Base(strings.ReplaceAll(include.File, `\`, "/"))
	name := include.File
	if include.Resource {
		name = base
	}
	if found, wanted = l.find(name, include.Source); found != nil {
		return found, wanted
	}
	for _, in := range l.files {
		if path.Base(in.Name) == base && in.Name != include.Source.File {
			found, in.named = in, true
		}
	}
	return found, wanted
}

// assembleFlux folds in a file's includes, and makes a topology of the whole.
func (l *loader) assembleFlux(in *input) *scenario.Scenario {
	sc, whole := &scenario.Scenario{Scheduler: scenario.Storm}, *in.flux
	for _, include := range whole.Includes {
		if part := l.includeFlux(include); part != nil {
			whole.merge(part, include.Override)
		}
	}
	switch {
	case l.findings.Failed():
	case whole.TopologySource != nil:
		class := cmp.Or(whole.TopologySource.Get("className"), &yamltree.Node{}).Text
		l.findings.Errorf(whole.TopologySource.Source, "java-topology", "this topology's graph is built by Java code (%s), which Fairground cannot run; "+
			"list its components in a scenario, or give the Storm UI's /api/v1/topology/<id> for it", quoted(class))
	case len(whole.Spouts) == 0:
		l.findings.Errorf(whole.Source, "missing-key", "this Flux file defines no spout, so Storm would not submit it; if it is a fragment, give the file that includes it too")
	case whole.Name == "":
		l.findings.Errorf(whole.Source, "missing-key", `a Flux topology needs "name"`)
	case !l.isPlaceholder("name", whole.Name, whole.Source):
		sc.Topologies = []scenario.Topology{{Name: whole.Name, Config: whole.Config, Components: l.fluxComponents(&whole), Source: whole.Source}}
	}
	return sc
}

func (l *loader) reach(in *input) {
	if in != nil && in.flux != nil && !in.flux.reached {
		in.flux.reached = true
		for _, include := range in.flux.Includes {
			included, _ := l.findInclude(include)
			l.reach(included)
		}
	}
}

// refuseFluxCycles reports the files that were left out because they only include each other.
func (l *loader) refuseFluxCycles() {
	for _, in := range l.files {
		if in.content != nil {
			l.reach(in)
		}
	}
	for _, in := range l.files {
		if in.flux != nil && !in.flux.reached && len(in.flux.Includes) > 0 {
			l.findings.Errorf(in.flux.Includes[0].Source, "cycle", "%s names itself, directly or through other files", in.Name)
		}
	}
}

func (l *loader) includeFlux(include fluxInclude) *fluxFile {
	in, wanted := l.findInclude(include)
	switch {
	case l.isPlaceholder("the included file", include.File, include.Source):
	case in == nil && include.Resource:
		l.findings.Errorf(include.Source, "missing-file", "%s is included from the topology's jar; unpack it, and give it with this file", include.File)
		l.miss(wanted)
	case in == nil:
		l.findings.Errorf(include.Source, "missing-file", "%s is included here, but is not among the files given", include.File)
		l.miss(wanted)
	case in.reading || in.Name == include.Source.File:
		l.findings.Errorf(include.Source, "cycle", "%s names itself, directly or through other files", include.File)
	default:
		if l.read(in); in.flux == nil {
			return &fluxFile{Config: l.use(in).Config}
		}
		if nested := in.flux.Includes; len(nested) > 0 {
			l.findings.Warnf(nested[0].Source, "ignored-value", "Flux does not follow the includes of an included file")
		}
		return in.flux
	}
	return nil
}

// merge keeps what the file already has unless it is to be overridden. An included topologySource does not count.
func (f *fluxFile) merge(part *fluxFile, override bool) {
	f.Streams = slices.Concat(f.Streams, part.Streams)
	strong, weak := *f, *part
	if override {
		strong, weak = weak, strong
	}
	f.Name, f.Config = cmp.Or(strong.Name, weak.Name), slices.Concat(weak.Config, strong.Config)
	f.Spouts, f.Bolts = mergeVertices(f.Spouts, part.Spouts, override), mergeVertices(f.Bolts, part.Bolts, override)
}

// mergeVertices lets one that overrides keep the place of its namesake. Within one file, the later always overrides.
func mergeVertices(own, added []fluxVertex, override bool) (merged []fluxVertex) {
	places := map[string]int{}
	add := func(vertices []fluxVertex, protected int) {
		for _, vertex := range vertices {
			if i, taken := places[vertex.ID]; !taken {
				places[vertex.ID], merged = len(merged), append(merged, vertex)
			} else if override || i >= protected {
				merged[i] = vertex
			}
		}
	}
	add(own, 0)
	add(added, len(merged))
	return merged
}

// fluxComponents declares a bolt at the first stream that feeds it, as Flux does.
func (l *loader) fluxComponents(f *fluxFile) (components []scenario.Component) {
	places, bolts := map[string]int{}, map[string]fluxVertex{}
	for _, spout := range mergeVertices(f.Spouts, nil, true) {
		components = append(components, l.fluxComponent(spout))
	}
	for _, bolt := range f.Bolts {
		bolts[bolt.ID] = bolt
	}
	inputs := map[[3]string]int{}
	for _, stream := range f.Streams {
		bolt, defined := bolts[stream.To]
		if !defined {
			l.findings.Errorf(stream.Source, "unknown-name", "this stream goes to %s, which is not one of the bolts", quoted(stream.To))
			continue
		}
		if _, declared := places[bolt.ID]; !declared {
			places[bolt.ID], components = len(components), append(components, l.fluxComponent(bolt))
		}
		fed := &components[places[bolt.ID]]
		// A bolt that reads one stream twice keeps the later grouping.
		key := [3]string{stream.From, stream.To, cmp.Or(stream.Grouping.StreamID, "default")}
		if _, read := inputs[key]; !read {
			inputs[key], fed.Inputs = len(fed.Inputs), append(fed.Inputs, scenario.Input{From: stream.From})
		}
		fed.Inputs[inputs[key]].Grouping = stream.Grouping.Type
	}
	for _, bolt := range f.Bolts {
		if _, declared := places[bolt.ID]; !declared {
			l.findings.Warnf(bolt.Source, "unused-bolt", "no stream feeds %s, so Flux leaves it out of the topology", quoted(bolt.ID))
		}
	}
	return components
}

func (l *loader) fluxComponent(v fluxVertex) scenario.Component {
	c := scenario.Component{Name: v.ID, Tasks: fluxAmount[int](l, v.Tasks), CPU: fluxAmount[float64](l, v.CPU), OnHeap: fluxAmount[scenario.Megabytes](l, v.OnHeap), Source: v.Source}
	if v.Parallelism != nil && !l.isPlaceholder("parallelism", v.Parallelism.Text, v.Parallelism.Source) {
		decode(v.Parallelism, &c.Parallelism, l.findings)
	}
	if offHeap := fluxAmount[scenario.Megabytes](l, v.OffHeap); c.OnHeap != nil {
		c.OffHeap = offHeap
	} else if offHeap != nil {
		l.findings.Warnf(v.OffHeap.Source, "ignored-value", "Flux ignores offHeapMemoryLoad unless onHeapMemoryLoad is set too")
	}
	for _, method := range cmp.Or(v.ConfigMethods, &yamltree.Node{}).Items {
		if args := method.Get("args"); args != nil && len(args.Items) > 0 {
			if key := args.Items[0].Text; strings.HasPrefix(key, "topology.component.") || key == "topology.tasks" || key == "topology.max.task.parallelism" {
				l.findings.Warnf(args.Source, "not-modelled", "%s is passed to Java code here, which Fairground does not run; use numTasks, cpuLoad and onHeapMemoryLoad", key)
			}
		}
	}
	return c
}

// fluxAmount reads a whole number, of which a negative one means none.
func fluxAmount[T ~int | ~float64](l *loader, n *yamltree.Node) *T {
	whole := -1
	if n != nil && !l.isPlaceholder(n.Key, n.Text, n.Source) {
		decode(n, &whole, l.findings)
	}
	if whole < 0 {
		return nil
	}
	return new(T(whole))
}

// isPlaceholder reports, also as an error, a value that is not known until submission.
func (l *loader) isPlaceholder(what, text string, at scenario.Source) bool {
	found := strings.Contains(text, "${")
	if found {
		l.findings.Errorf(at, "placeholder", "%s is %s, which Flux fills in at submission; write the value in its place", what, quoted(text))
	}
	return found
}
