package main

import (
	"iter"
	"maps"
	"slices"
)

// simpler yields the questions that are one step smaller.
func simpler(q question) iter.Seq[question] {
	var changes []func(*spec)
	add := func(change func(*spec)) { changes = append(changes, change) }
	for i := range q.Scenario.Topologies {
		add(func(s *spec) { s.Topologies = slices.Delete(s.Topologies, i, i+1) })
	}
	for i := range q.Scenario.Events {
		add(func(s *spec) { s.Events = slices.Delete(s.Events, i, i+1) })
	}
	for i := range q.Scenario.Nodes {
		add(func(s *spec) { s.Nodes = slices.Delete(s.Nodes, i, i+1) })
	}
	for _, f := range features() {
		add(f.off)
	}
	for i, c := range q.Scenario.configs() {
		for _, key := range slices.Sorted(maps.Keys(c)) {
			add(func(s *spec) { delete(s.configs()[i], key) })
		}
	}
	for i, t := range q.Scenario.Topologies {
		for j, c := range t.Components {
			add(func(s *spec) { s.Topologies[i].remove(c.Name) })
			add(func(s *spec) { s.Topologies[i].Components[j].Parallelism = (c.Parallelism + 1) / 2 })
			add(func(s *spec) { s.Topologies[i].Components[j].Parallelism = max(1, c.Parallelism-1) })
		}
	}
	return func(yield func(question) bool) {
		same := q.with(func(*spec) {}).Scenario.file()
		for _, change := range changes {
			if smaller := q.with(change); !slices.Equal(smaller.Scenario.file(), same) && !yield(smaller) {
				return
			}
		}
	}
}

func (t *topology) remove(name string) {
	t.Components = slices.DeleteFunc(t.Components, func(c component) bool { return c.Name == name })
	for i := range t.Components {
		t.Components[i].Inputs = slices.DeleteFunc(t.Components[i].Inputs, func(in input) bool { return in.From == name })
	}
}
