package config

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Properties that give a component's default request.
const (
	componentCPUKey       = "topology.component." + resources.CPUKey
	componentOnHeapKey    = "topology.component.resources." + resources.OnHeapKey
	componentOffHeapKey   = "topology.component.resources." + resources.OffHeapKey
	componentResourcesKey = "topology.component.resources.map"
)

// normalizeName maps the properties that can stand for a resource to its name (ResourceNameNormalizer).
func normalizeName(name string) string {
	switch name {
	case componentCPUKey, supervisorCPUKey:
		return resources.CPUKey
	case componentOnHeapKey:
		return resources.OnHeapKey
	case componentOffHeapKey:
		return resources.OffHeapKey
	case supervisorMemoryKey:
		return resources.MemoryKey
	}
	return name
}

// addGenerics gives each new generic resource an index (ResourceMapArrayBridge). When
// several are new at once, Storm's order varies between clusters. Here they go by name.
func (r *reader) addGenerics(amounts map[string]float64, at scenario.Source) {
	builtIn := []string{resources.CPUKey, resources.OnHeapKey, resources.OffHeapKey, resources.MemoryKey}
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		switch {
		case slices.Contains(builtIn, normalizeName(name)) || slices.Contains(r.setup.Generics, name):
		case name == "cpu" || name == "memory":
			r.findings.Errorf(at, "bad-resource", "%q would be a generic resource here; "+
				"a component has the keys cpu, onHeap and offHeap, and a map of resources has %s and %s",
				name, resources.CPUKey, resources.OnHeapKey)
		case len(r.setup.Generics) == resources.MaxGenerics:
			r.findings.Errorf(at, "limit",
				"with %q there are more than %d generic resources, which is the limit", name, resources.MaxGenerics)
		default:
			r.setup.Generics = append(r.setup.Generics, name)
		}
	}
}

// request turns amounts by name into an executor's request.
func (r *reader) request(amounts map[string]float64, at scenario.Source) (request resources.Request) {
	request.CPU = r.checkAmount("cpu", amounts[resources.CPUKey], at)
	request.OnHeap = r.checkAmount("onHeap", amounts[resources.OnHeapKey], at)
	request.OffHeap = r.checkAmount("offHeap", amounts[resources.OffHeapKey], at)
	for i, name := range r.setup.Generics {
		request.Generic[i] = r.checkAmount(name, amounts[name], at)
	}
	return request
}

// checkAmount returns an amount that will be summed. It reports one that is out of range or inexact.
func (r *reader) checkAmount(name string, amount float64, at scenario.Source) float64 {
	switch {
	case amount < 0 || amount > maxAmount:
		r.findings.Errorf(at, "bad-value", "%s must be from 0 to 2^40, not %v", name, amount)
	case r.setup.Exact && !resources.AddsExactly(amount):
		r.setup.Exact = false
		r.findings.Warnf(at, "rounding", "%v (%s) has no exact binary form, so Storm's sums carry rounding errors "+
			"that can break a tie; Fairground reproduces most of them, not all", amount, name)
	}
	return amount
}
