package generate

import (
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

const constraintHandler = "yarn.resourcemanager.placement-constraints.handler"

var tags = []string{"zk", "web", "db"}

// CapacityConstraints has tasks carry tags, and keep near or away from them.
func CapacityConstraints() Family {
	return Family{scheduler: "capacity", base: constraintsBase, background: capacityFeatures(), measured: []feature{
		{name: "anti-affinity", apply: constrain(func(d *draft) string { return "NOTIN,NODE," + pick(d, tags...) }), boost: 3},
		{name: "affinity", apply: constrain(func(d *draft) string { return "IN,NODE," + pick(d, "", "all/") + pick(d, tags...) }), boost: 2},
		{name: "cardinality", apply: constrain(func(d *draft) string { return cardinality(d, "NODE", pick(d, tags...)) }), boost: 2},
		{name: "rack-scope", apply: constrain(func(d *draft) string { return bound(d, "RACK") }), boost: 2},
		{name: "namespaces", apply: constrain(func(d *draft) string { return "notin,node," + pick(d, "all/", "not-self/") + pick(d, tags...) }), boost: 2},
		{name: "and-or", apply: constrain(func(d *draft) string { return join(d, 2) }), boost: 2},
		{name: "preempting", apply: func(d *draft) { d.addMonitor(preemptionPolicy); d.given(preemption+"max_wait_before_kill", 2000) }, boost: 1.5},
		{name: "handler-off", apply: func(d *draft) { d.set(constraintHandler, "disabled") }, boost: 0.5},
	}, finish: dropLocality}
}

func constraintsBase(d *draft) {
	capacityBase(d)
	d.given(constraintHandler, "scheduler")
	for i := range d.Nodes {
		d.Nodes[i].Rack = pick(d, "/r0", "/r1", "/r2")
	}
	for _, stage := range some(d, 70, d.stages()) {
		stage.Tags = some(d, 35, tags)
	}
}

func constrain(expression func(*draft) string) func(*draft) {
	return func(d *draft) {
		for _, stage := range some(d, 30, d.stages()) {
			assign(d, &stage.Constraint, expression(d))
		}
	}
}

func cardinality(d *draft, scope, targets string) string {
	least := pick(d, 0, 0, 0, 1)
	return fmt.Sprintf("CARDINALITY,%s,%s,%d,%d", scope, targets, least, least+d.between(0, 3))
}

func bound(d *draft, scope string) string {
	var targets []string
	for _, tag := range some(d, 15, tags) {
		targets = append(targets, pick(d, "", "", "self/", "all/", "not-self/")+tag)
	}
	list := strings.Join(targets, pick(d, ",", ", "))
	return pick(d, "IN,"+scope+","+list, "NOTIN,"+scope+","+list, cardinality(d, scope, list), cardinality(d, scope, list))
}

func join(d *draft, depth int) string {
	parts := make([]string, d.between(1, 3))
	for i := range parts {
		if parts[i] = bound(d, pick(d, "NODE", "node", "RACK")); depth > 1 && d.chance(25) {
			parts[i] = join(d, depth-1)
		}
	}
	return pick(d, "AND", "OR", "and", "or") + "(" + strings.Join(parts, ":") + ")"
}

// dropLocality takes out what a scheduling request has no way to say.
func dropLocality(d *draft) {
	for _, stage := range d.stages() {
		if isRequest(stage) {
			stage.Hosts, stage.Racks = nil, nil
		}
		if strings.HasSuffix(stage.Constraint, ")") {
			stage.Label = ""
		}
	}
}

func isRequest(stage *spec.Stage) bool { return len(stage.Tags) > 0 || stage.Constraint != "" }
