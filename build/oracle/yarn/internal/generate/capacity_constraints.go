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
		{name: "anti-affinity", apply: constrain(func(b *builder) string { return "NOTIN,NODE," + pick(b, tags...) }), boost: 3},
		{name: "affinity", apply: constrain(func(b *builder) string { return "IN,NODE," + pick(b, "", "all/") + pick(b, tags...) }), boost: 2},
		{name: "cardinality", apply: constrain(func(b *builder) string { return cardinality(b, "NODE", pick(b, tags...)) }), boost: 2},
		{name: "rack-scope", apply: constrain(func(b *builder) string { return singleConstraint(b, "RACK") }), boost: 2},
		{name: "namespaces", apply: constrain(func(b *builder) string { return "notin,node," + pick(b, "all/", "not-self/") + pick(b, tags...) }), boost: 2},
		{name: "and-or", apply: constrain(func(b *builder) string { return compositeConstraint(b, 2) }), boost: 2},
		{name: "preempting", apply: func(b *builder) { b.addMonitor(preemptionPolicy); b.setAlways(preemption+"max_wait_before_kill", 2000) }, boost: 1.5},
		{name: "handler-off", apply: func(b *builder) { b.set(constraintHandler, "disabled") }, boost: 0.5},
	}, finish: dropLocality}
}

func constraintsBase(b *builder) {
	capacityBase(b)
	b.setAlways(constraintHandler, "scheduler")
	for i := range b.Nodes {
		b.Nodes[i].Rack = pick(b, "/r0", "/r1", "/r2")
	}
	for _, stage := range some(b, 70, b.stages()) {
		stage.Tags = some(b, 35, tags)
	}
}

func constrain(expression func(*builder) string) func(*builder) {
	return func(b *builder) {
		for _, stage := range some(b, 30, b.stages()) {
			assign(b, &stage.Constraint, expression(b))
		}
	}
}

func cardinality(b *builder, scope, targets string) string {
	least := pick(b, 0, 0, 0, 1)
	return fmt.Sprintf("CARDINALITY,%s,%s,%d,%d", scope, targets, least, least+b.between(0, 3))
}

func singleConstraint(b *builder, scope string) string {
	var targets []string
	for _, tag := range some(b, 15, tags) {
		targets = append(targets, pick(b, "", "", "self/", "all/", "not-self/")+tag)
	}
	list := strings.Join(targets, pick(b, ",", ", "))
	return pick(b, "IN,"+scope+","+list, "NOTIN,"+scope+","+list, cardinality(b, scope, list), cardinality(b, scope, list))
}

func compositeConstraint(b *builder, depth int) string {
	parts := make([]string, b.between(1, 3))
	for i := range parts {
		parts[i] = singleConstraint(b, pick(b, "NODE", "node", "RACK"))
		if depth > 1 && b.chance(25) {
			parts[i] = compositeConstraint(b, depth-1)
		}
	}
	return pick(b, "AND", "OR", "and", "or") + "(" + strings.Join(parts, ":") + ")"
}

// dropLocality removes what a SchedulingRequest cannot express.
func dropLocality(b *builder) {
	for _, stage := range b.stages() {
		if isRequest(stage) {
			stage.Hosts, stage.Racks = nil, nil
		}
		if strings.HasSuffix(stage.Constraint, ")") {
			stage.Label = ""
		}
	}
}

func isRequest(stage *spec.Stage) bool { return len(stage.Tags) > 0 || stage.Constraint != "" }
