package main

import (
	"fmt"

	json "github.com/goccy/go-json"
)

// question is what both sides are asked. Its scenario is a file that Fairground reads.
type question struct {
	Scenario spec  `json:"scenario"`
	UntilMs  int64 `json:"untilMs"`
	// Flux has, for each topology that Flux defines, its own file and then those that it includes.
	Flux [][]fluxFile `json:"flux,omitempty"`
}

type fluxFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// spec has no counts and no units, so that the Java side need not interpret them.
type spec struct {
	Scheduler  string     `json:"scheduler"`
	Config     config     `json:"config,omitempty"`
	Nodes      []node     `json:"nodes"`
	Topologies []topology `json:"topologies,omitempty"`
	Events     []event    `json:"events,omitempty"`
}

type config map[string]any

type node struct {
	Name      string         `json:"name"`
	Host      string         `json:"host,omitempty"`
	Rack      string         `json:"rack,omitempty"`
	Ports     []int          `json:"ports,omitempty"`
	Resources map[string]int `json:"resources,omitempty"`
}

type topology struct {
	Name       string      `json:"name"`
	User       string      `json:"user,omitempty"`
	Submit     string      `json:"submit,omitempty"`
	Config     config      `json:"config,omitempty"`
	Components []component `json:"components,omitempty"`
}

type component struct {
	Name        string             `json:"name"`
	Parallelism int                `json:"parallelism"`
	Tasks       *int               `json:"tasks,omitempty"`
	CPU         *float64           `json:"cpu,omitempty"`
	OnHeap      *float64           `json:"onHeap,omitempty"`
	OffHeap     *float64           `json:"offHeap,omitempty"`
	Resources   map[string]float64 `json:"resources,omitempty"`
	Inputs      []input            `json:"inputs,omitempty"`
	Shared      []region           `json:"shared,omitempty"`
}

type input struct {
	From     string `json:"from"`
	Grouping string `json:"grouping,omitempty"`
}

type region struct {
	Name string  `json:"name"`
	Kind string  `json:"kind"`
	Size float64 `json:"size"`
}

type event struct {
	At           string `json:"at"`
	AddNodes     []node `json:"addNodes,omitempty"`
	RemoveNode   string `json:"removeNode,omitempty"`
	DrainNode    string `json:"drainNode,omitempty"`
	KillTopology string `json:"killTopology,omitempty"`
}

func millis(ms int) string { return fmt.Sprintf("%dms", ms) }

func (s spec) file() []byte {
	text, err := json.Marshal(s)
	if err != nil {
		panic(err)
	}
	return text
}

// with returns the question with a change made to a copy of its scenario.
func (q question) with(change func(*spec)) question {
	changed := question{UntilMs: q.UntilMs, Flux: q.Flux}
	if err := json.Unmarshal(q.Scenario.file(), &changed.Scenario); err != nil {
		panic(err)
	}
	change(&changed.Scenario)
	return changed
}

func (s *spec) eachNode(visit func(*node)) {
	for i := range s.Nodes {
		visit(&s.Nodes[i])
	}
	for _, e := range s.Events {
		for i := range e.AddNodes {
			visit(&e.AddNodes[i])
		}
	}
}

func (s *spec) eachComponent(visit func(*component)) {
	for _, t := range s.Topologies {
		for i := range t.Components {
			visit(&t.Components[i])
		}
	}
}

// configs lists the cluster's and each topology's.
func (s *spec) configs() []config {
	all := []config{s.Config}
	for _, t := range s.Topologies {
		all = append(all, t.Config)
	}
	return all
}
