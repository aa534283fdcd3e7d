package storm

import (
	"math"
	"strings"
)

const (
	schedulerPackage = "org.apache.storm.scheduler.resource."
	priorityPackage  = schedulerPackage + "strategies.priority."
	strategyPackage  = schedulerPackage + "strategies.scheduling."
)

// priorityRule is how users take turns.
type priorityRule int

const (
	byGuarantee priorityRule = iota
	byGenericGuarantee
	byAge
)

// settings are Nimbus's own, which no topology can override.
type settings struct {
	roundMs      int64
	minWorkerCPU float64
	attempts     int
	maxStates    int
	maxExecutors int
	priorityRule priorityRule
	// allowedStrategies is nil if all are.
	allowedStrategies []string
	// guarantees maps a user to amounts of cpu, memory and generic resources.
	guarantees map[string]map[string]float64
}

func readSettings(c *config) settings {
	s := settings{
		roundMs:      1000 * int64(c.whole("nimbus.monitor.freq.secs", 10, 1)),
		minWorkerCPU: c.amount("storm.worker.min.cpu.pcore.percent", 0),
		attempts:     c.whole("resource.aware.scheduler.max.topology.scheduling.attempts", 5, 1),
		maxStates:    c.whole("resource.aware.scheduler.constraint.max.state.search", 100_000, 1),
		maxExecutors: c.whole("nimbus.executors.perTopology", math.MaxInt32, 0),
		priorityRule: readPriorityRule(c),
		guarantees:   map[string]map[string]float64{},
	}
	if allowed := c.get("nimbus.scheduler.strategy.class.whitelist"); allowed.Value != nil {
		s.allowedStrategies = append([]string{}, c.texts(allowed)...)
	}
	for _, pool := range c.fields(c.get("resource.aware.scheduler.user.pools")) {
		s.guarantees[pool.key] = map[string]float64{}
		for _, amount := range c.fields(pool.Property) {
			s.guarantees[pool.key][amount.key] = c.amountOf(amount.Property, 0)
		}
	}
	warnOfScheduler(c)
	warnOfUnmodelled(c, []unmodelled{
		{"scheduler.config.loader.uri", "", "guarantees come from the files given, so add the one that it points to"},
		{"storm.network.topography.plugin", "org.apache.storm.networktopography.DefaultRackDNSToSwitchMapping", "racks come from the scenario's nodes"},
		{"supervisor.numa.meta", "", "list each NUMA zone as a node, with the same host"},
		{"nimbus.topology.validator", "org.apache.storm.nimbus.DefaultTopologyValidator", "no topology is refused by it"},
		{"blacklist.scheduler.strategy", "org.apache.storm.scheduler.blacklist.strategies.DefaultBlacklistStrategy", "only drainNode blacklists a host, and none is released"},
	})
	return s
}

func readPriorityRule(c *config) priorityRule {
	const key = "resource.aware.scheduler.priority.strategy"
	classes := []string{
		byGuarantee:        "DefaultSchedulingPriorityStrategy",
		byGenericGuarantee: "GenericResourceAwareSchedulingPriorityStrategy",
		byAge:              "FIFOSchedulingPriorityStrategy",
	}
	class := c.text(key, priorityPackage+classes[byGuarantee])
	for rule, name := range classes {
		if namesClass(c, key, class, priorityPackage, name) {
			return priorityRule(rule)
		}
	}
	if strings.HasPrefix(class, schedulerPackage) || !strings.Contains(class, ".") {
		c.refuse(c.get(key), "one of "+strings.Join(classes, ", ")+", in the package "+strings.TrimSuffix(priorityPackage, "."))
	} else {
		c.findings.Warnf(c.get(key).Source, "not-modelled", "%s is %s, of which Fairground has no twin; it uses %s", key, class, classes[byGuarantee])
	}
	return byGuarantee
}

// namesClass also takes a class without its package, with a warning.
func namesClass(c *config, key, written, pkg, name string) bool {
	if written == name {
		c.findings.Warnf(c.get(key).Source, "short-name", "%s is taken to mean %s, which Storm needs written in full", key, pkg+name)
	}
	return written == name || written == pkg+name
}

func warnOfScheduler(c *config) {
	const key, class = "storm.scheduler", schedulerPackage + "ResourceAwareScheduler"
	if written := c.text(key, ""); written != "" && written != class {
		c.findings.Warnf(c.get(key).Source, "other-scheduler", "%s is %s; this run shows what %s would do instead", key, written, class)
	} else if seeds := c.own["nimbus.seeds"]; written == "" && seeds.Value != nil {
		c.findings.Warnf(seeds.Source, "other-scheduler", "%s is not set, so this cluster runs Storm's DefaultScheduler; this run shows what %s would do instead", key, class)
	}
}

// unmodelled is a property that can change Storm's decisions, unless it has its harmless value.
type unmodelled struct{ key, harmless, instead string }

func warnOfUnmodelled(c *config, all []unmodelled) {
	for _, u := range all {
		if p := c.get(u.key); p.Value != nil && p.Value != any(u.harmless) {
			c.findings.Warnf(p.Source, "not-modelled", "%s is not modelled: %s", u.key, u.instead)
		}
	}
}
