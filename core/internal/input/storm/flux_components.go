package storm

import (
	"cmp"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/decode"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// components declares a bolt at the first stream that feeds it, as Flux does.
func (f *fluxFile) components(findings *finding.List) (components []scenario.Component) {
	indexes, bolts := map[string]int{}, map[string]fluxVertex{}
	for _, spout := range mergeVertices(f.Spouts, nil, true) {
		components = append(components, spout.component(findings))
	}
	for _, bolt := range f.Bolts {
		bolts[bolt.ID] = bolt
	}
	inputs := map[[3]string]int{}
	for _, stream := range f.Streams {
		bolt, defined := bolts[stream.To]
		if !defined {
			findings.Errorf(stream.Source, "unknown-name",
				"this stream goes to %s, which is not one of the bolts", format.Quote(stream.To))
			continue
		}
		_, declared := indexes[bolt.ID]
		if !declared {
			indexes[bolt.ID] = len(components)
			components = append(components, bolt.component(findings))
		}
		target := &components[indexes[bolt.ID]]
		// A bolt that reads one stream twice keeps the later grouping.
		key := [3]string{stream.From, stream.To, cmp.Or(stream.Grouping.StreamID, "default")}
		_, read := inputs[key]
		if !read {
			inputs[key] = len(target.Inputs)
			target.Inputs = append(target.Inputs, scenario.Input{From: stream.From})
		}
		target.Inputs[inputs[key]].Grouping = stream.Grouping.Type
	}
	for _, bolt := range f.Bolts {
		_, declared := indexes[bolt.ID]
		if !declared {
			findings.Warnf(bolt.Source, "unused-bolt",
				"no stream feeds %s, so Flux leaves it out of the topology", format.Quote(bolt.ID))
		}
	}
	return components
}

func (v fluxVertex) component(findings *finding.List) scenario.Component {
	c := scenario.Component{
		Name:   v.ID,
		Tasks:  fluxAmount[int](v.Tasks, findings),
		CPU:    fluxAmount[float64](v.CPU, findings),
		OnHeap: fluxAmount[scenario.Megabytes](v.OnHeap, findings),
		Source: v.Source,
	}
	if v.Parallelism != nil && !refusePlaceholder("parallelism", v.Parallelism.Text, v.Parallelism.Source, findings) {
		decode.Into(v.Parallelism, &c.Parallelism, findings)
	}
	offHeap := fluxAmount[scenario.Megabytes](v.OffHeap, findings)
	if c.OnHeap != nil {
		c.OffHeap = offHeap
	} else if offHeap != nil {
		findings.Warnf(v.OffHeap.Source, "ignored-value",
			"Flux ignores offHeapMemoryLoad unless onHeapMemoryLoad is set too")
	}
	for _, method := range v.ConfigMethods.Children() {
		args := method.Get("args")
		if args != nil && len(args.Items) > 0 {
			key := args.Items[0].Text
			if strings.HasPrefix(key, "topology.component.") || key == "topology.tasks" || key == "topology.max.task.parallelism" {
				findings.Warnf(args.Source, "not-modelled",
					"%s is passed to Java code here, which Fairground does not run; use numTasks, cpuLoad and onHeapMemoryLoad",
					key)
			}
		}
	}
	return c
}

// fluxAmount reads a whole number, which is not set if it is negative.
func fluxAmount[T ~int | ~float64](n *yamltree.Node, findings *finding.List) *T {
	whole := -1
	if n != nil && !refusePlaceholder(n.Key, n.Text, n.Source, findings) {
		decode.Into(n, &whole, findings)
	}
	if whole < 0 {
		return nil
	}
	return new(T(whole))
}

// refusePlaceholder reports an error, and returns true, for a value that is not known until submission.
func refusePlaceholder(what, text string, at scenario.Source, findings *finding.List) bool {
	found := strings.Contains(text, "${")
	if found {
		findings.Errorf(at, "placeholder",
			"%s is %s, which Flux fills in at submission; write the value in its place", what, format.Quote(text))
	}
	return found
}
