package config

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

const (
	sorterKey   = prefix + "multi-node-sorting.policy"
	usageSorter = classes + "scheduler.placement.ResourceUsageMultiNodeLookupPolicy"
)

// checkClass refuses a Java class that is not one of those that Hadoop has for a setting.
func checkClass(p *props.Set, key, class string, known ...string) bool {
	if slices.Contains(known, class) {
		return true
	}
	simple := class[strings.LastIndexByte(class, '.')+1:]
	i := slices.IndexFunc(known, func(name string) bool { return strings.HasSuffix(name, "."+simple) })
	if i >= 0 {
		known = known[i : i+1]
	}
	p.Findings.Errorf(p.Source(key), "unknown-class", "%s names %q, which Hadoop does not have; use %s",
		key, class, strings.Join(known, " or "))
	return false
}

// checkNodeSorters checks the policies of multi-node placement, which YARN loads even when that is off.
func checkNodeSorters(p *props.Set) {
	for _, name := range yarn.Items(p.String(sorterKey+".names", "")) {
		if name != "default" || p.Has(sorterKey+".default.class") {
			checkNodeSorter(p, sorterKey+".names", name)
		}
		key := sorterKey + "." + name + ".sorting-interval.ms"
		if p.Int64(key, 0) < 0 {
			p.Findings.Errorf(p.Source(key), "bad-value", "%s cannot be negative", key)
		}
	}
}

func checkNodeSorter(p *props.Set, namedBy, name string) {
	key := sorterKey + "." + name + ".class"
	class := p.String(key, "")
	if class != "" {
		checkClass(p, key, class, usageSorter)
	} else {
		p.Findings.Errorf(p.Source(namedBy), "unknown-class", "%s names the policy %s, and %s is not set", namedBy, name, key)
	}
}
