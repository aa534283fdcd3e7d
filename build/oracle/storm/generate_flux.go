package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"go.yaml.in/yaml/v3"
)

// fluxDocument holds a Flux file by its top-level keys.
type fluxDocument map[string]any

func (d fluxDocument) add(key string, entry config) {
	list, _ := d[key].([]config)
	d[key] = append(list, entry)
}

// generateFlux moves a scenario's topologies into Flux files, and keeps only their users and times in the scenario.
func generateFlux(seed uint64) question {
	q := generate(seed, false)
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 6))}
	var entries []topology
	for _, t := range q.Scenario.Topologies {
		if !slices.ContainsFunc(entries, func(other topology) bool { return other.Name == t.Name }) {
			entries, q.Flux = append(entries, topology{Name: t.Name, User: t.User, Submit: t.Submit}), append(q.Flux, g.fluxFiles(t))
		}
	}
	q.Scenario.Topologies = entries
	return q
}

// fluxFiles spreads a topology over a file and its includes. Some parts are written twice, and differently.
func (g *generator) fluxFiles(t topology) (files []fluxFile) {
	var drafts []fluxDocument
	for i := range g.between(1, 3) {
		drafts, files = append(drafts, fluxDocument{"config": config{}}), append(files, fluxFile{Name: fmt.Sprintf("%s-%d.yaml", t.Name, i)})
		if i > 0 {
			drafts[0].add("includes", config{"file": files[i].Name, "resource": g.percent(50), "override": g.percent(50)})
		}
	}
	pick(g, drafts...)["name"] = t.Name
	for _, key := range slices.Sorted(maps.Keys(t.Config)) {
		pick(g, drafts...)["config"].(config)[key] = t.Config[key]
	}
	g.maybe(30, pick(g, drafts...)["config"].(config), "topology.worker.max.heap.size.mb", 1500)
	t.Components[0].Inputs = nil // Storm's client submits no topology that lacks a spout
	for _, c := range t.Components {
		kind := "bolts"
		if len(c.Inputs) == 0 {
			kind = "spouts"
		}
		for extra := range pick(g, 1, 1, 1, 2) {
			pick(g, drafts...).add(kind, fluxVertex(c, extra))
		}
		for _, in := range c.Inputs {
			for range pick(g, 1, 1, 2) {
				pick(g, drafts...).add("streams", g.fluxStream(in.From, c.Name))
			}
		}
	}
	if g.percent(20) {
		pick(g, drafts...).add("bolts", fluxVertex(component{Name: "unfed", Parallelism: 2}, 0))
	}
	for i, d := range drafts {
		streams, _ := d["streams"].([]config)
		g.Shuffle(len(streams), func(a, b int) { streams[a], streams[b] = streams[b], streams[a] })
		text, err := yaml.Marshal(d)
		if err != nil {
			panic(err)
		}
		files[i].Text = string(text)
	}
	return files
}

func fluxVertex(c component, extraExecutors int) config {
	vertex := config{"id": c.Name, "className": "example.Component", "parallelism": c.Parallelism + extraExecutors}
	if c.Tasks != nil {
		vertex["numTasks"] = *c.Tasks
	}
	for key, amount := range map[string]*float64{"cpuLoad": c.CPU, "onHeapMemoryLoad": c.OnHeap, "offHeapMemoryLoad": c.OffHeap} {
		if amount != nil {
			vertex[key] = int(*amount)
		}
	}
	return vertex
}

func (g *generator) fluxStream(from, to string) config {
	grouping := config{"type": pick(g, "SHUFFLE", "SHUFFLE", "SHUFFLE", "LOCAL_OR_SHUFFLE", "FIELDS", "ALL", "DIRECT", "GLOBAL", "NONE", "CUSTOM")}
	switch grouping["type"] {
	case "FIELDS":
		grouping["args"] = []string{"word"}
	case "CUSTOM":
		grouping["customClass"] = config{"className": "example.Grouping"}
	}
	g.maybe(30, grouping, "streamId", pick(g, "default", "status"))
	return config{"from": from, "to": to, "grouping": grouping}
}
