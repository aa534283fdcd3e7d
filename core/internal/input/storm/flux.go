package storm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/decode"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// fluxFile has every key that Flux accepts, as Flux refuses any other. A Node is decoded later, or not at all.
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
	// isUsed says that the file is part of a topology, or is included by such a part.
	isUsed bool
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

// IsFlux recognises a Flux file. It leaves one that has only `config` to the reader of scenarios, which gives the same result.
func IsFlux(file *format.File) bool {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return file.YAML.Get(key) != nil })
	}
	if has("spouts", "bolts", "streams", "topologySource") {
		return true
	}
	return has("name", "includes", "components", "workerHooks") &&
		!has("version", "scheduler", "files", "nodes", "apps", "traces", "topologies", "events")
}

// ReadFlux returns no scenario yet, because another Flux file may include this one.
func (r *Reader) ReadFlux(file *format.File) *scenario.Scenario {
	flux := &fluxFile{}
	decode.Into(file.YAML, flux, file.Findings)
	for _, include := range flux.Includes {
		findInclude(include, file.Others) // This marks the file as named.
	}
	if r.fluxFiles == nil {
		r.fluxFiles = map[*format.File]*fluxFile{}
	}
	r.fluxFiles[file] = flux
	file.Fragment = &format.Fragment{Config: &flux.Config, Assemble: func() *scenario.Scenario { return r.assemble(file) }}
	file.Copy.BeforeYAML(flux.markUsed)
	return nil
}

// assemble merges a file with those that it includes, and makes a topology of the result.
func (r *Reader) assemble(file *format.File) *scenario.Scenario {
	sc, findings := &scenario.Scenario{Scheduler: scenario.Storm}, file.Findings
	whole := *r.fluxFiles[file]
	for _, include := range whole.Includes {
		part := r.include(include, file.Others)
		if part != nil {
			whole.merge(part, include.Override)
		}
	}
	switch {
	case findings.Failed():
	case whole.TopologySource != nil:
		class := cmp.Or(whole.TopologySource.Get("className"), &yamltree.Node{}).Text
		findings.Errorf(whole.TopologySource.Source, "java-topology",
			"this topology's graph is built by Java code (%s), which Fairground cannot run; "+
				"list its components in a scenario, or give the Storm UI's /api/v1/topology/<id> for it", format.Quote(class))
	case len(whole.Spouts) == 0:
		findings.Errorf(whole.Source, "missing-key",
			"this Flux file defines no spout, so Storm would not submit it; if it is a fragment, give the file that includes it too")
	case whole.Name == "":
		findings.Errorf(whole.Source, "missing-key", `a Flux topology needs "name"`)
	case !refusePlaceholder("name", whole.Name, whole.Source, findings):
		components := whole.components(findings)
		sc.Topologies = []scenario.Topology{{
			Name:       whole.Name,
			Config:     whole.Config,
			Components: components,
			Source:     whole.Source,
		}}
	}
	return sc
}

// markUsed says what a copy keeps of the parts that are otherwise not read before assemble.
func (f *fluxFile) markUsed() {
	for _, vertex := range slices.Concat(f.Spouts, f.Bolts) {
		vertex.component(&finding.List{})
		for _, n := range []*yamltree.Node{vertex.Parallelism, vertex.Tasks, vertex.CPU, vertex.OnHeap, vertex.OffHeap} {
			if n != nil {
				n.MarkUsed() // A placeholder is not decoded, but a message quotes it.
			}
		}
		for _, method := range vertex.ConfigMethods.Children() {
			args := method.Get("args").Children()
			if len(args) > 0 && strings.HasPrefix(args[0].Text, "topology.") {
				args[0].MarkUsed()
			}
		}
	}
	if f.TopologySource != nil {
		f.TopologySource.Get("className") // This marks it as used.
	}
}
