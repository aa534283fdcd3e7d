package generate

import (
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// CapacityConfigurations has no apps. It tampers with a sound configuration, at start or in a refresh.
// Only Hadoop can say which of the results are broken.
func CapacityConfigurations() Family {
	return Family{scheduler: "capacity", base: capacityBase, background: capacityFeatures(), finish: func(d *draft) {
		var edits []func(*draft)
		for range pick(d, 0, 1, 1, 1, 1, 2) {
			edits = append(edits, pick(d, capacityTampering...))
		}
		d.Events = nil
		if d.chance(50) {
			d.refresh(spec.Second, d.changes(append(edits, pick(d, refreshTampering...))...))
		} else {
			for _, edit := range edits {
				edit(d)
			}
		}
		d.Apps, d.Users, d.Profiles = nil, nil, nil
	}}
}

// tamper gives one of the queues one of the values, under one of the properties, which are separated by spaces.
func tamper(queues func(*draft) []*queue, properties string, values ...string) func(*draft) {
	return func(d *draft) {
		d.set(pick(d, queues(d)...).key(pick(d, strings.Fields(properties)...)), pick(d, values...))
	}
}

// tamperGlobal is tamper for the properties of no queue.
func tamperGlobal(prefix, properties string, values ...string) func(*draft) {
	return func(d *draft) { d.set(prefix+pick(d, strings.Fields(properties)...), pick(d, values...)) }
}

func (d *draft) allQueues() []*queue { return append(d.queues(), d.root) }

var (
	anyQueue  = (*draft).allQueues
	anyLeaf   = (*draft).leaves
	anyParent = (*draft).parents

	oddNumbers = []string{"0", "-1", "-2", "1", "1.5", "101", "1e2", " 7 ", "0x10", "ten", "5%", "99999999999", "2f"}
	oddSizes   = []string{
		"[memory=4096,vcores=4]", "[memory=4Gi,vcores=2]", "[memory=2G,vcores=2]", "[memory=0,vcores=2]", "[memory=4096]", "[vcores=3]",
		"[memory=999999,vcores=999]", "[memory=abc,vcores=1]", "[memory=-1024,vcores=1]", "[memory=1024,vcores=1,disk=4]", "[]",
		"[memory=1024 , vcores=1]", "[memory=50%,vcores=2w]", "memory=1024,vcores=1", "[memory=1024.5,vcores=1]",
	}
)

var capacityTampering = []func(*draft){
	tamper(anyQueue, "capacity", oddNumbers...),
	tamper(anyQueue, "capacity", "1w", "0w", "-1w", "10001w", "w", "2.5w", "3W", "100", "50"),
	tamper(anyQueue, "capacity maximum-capacity", oddSizes...),
	tamper(anyQueue, "maximum-capacity", append([]string{"2w", "100.5"}, oddNumbers...)...),
	nudgeCapacity, nudgeCapacity, zeroCapacities, editChildren, editChildren,
	func(d *draft) { delete(d.Config, pick(d, d.allQueues()...).key(pick(d, "capacity", "queues"))) },
	tamper(anyQueue, "state", "STOPPED", "RUNNING", "stopped", "DRAINING", "PAUSED"),
	func(d *draft) {
		q := pick(d, d.queues()...)
		d.set(q.parent.key("state"), "STOPPED")
		d.set(q.key("state"), pick(d, "RUNNING", "RUNNING", "STOPPED"))
	},
	tamper(anyQueue, "ordering-policy", "fifo", "fair", "FAIR", "utilization", "priority-utilization", "fifo-with-partitions", "lottery", " fair "),
	tamper(anyQueue, "user-limit-factor minimum-user-limit-percent maximum-am-resource-percent", oddNumbers...),
	tamper(anyQueue, "maximum-applications max-parallel-apps priority default-application-priority", oddNumbers...),
	tamper(anyQueue, "user-settings.ana.weight user-settings.di.e.weight", oddNumbers...),
	tamper(anyQueue, "maximum-allocation-mb maximum-allocation-vcores", append([]string{"512", "8192", "8193", "4", "5"}, oddNumbers...)...),
	tamper(anyQueue, "maximum-allocation", "memory-mb=4096,vcores=2", "memory=2Gi,vcores=1", "memory-mb=99999,vcores=1", "vcores=2", "4096", "memory-mb=1024,ssd=1"),
	tamper(anyQueue, "maximum-application-lifetime default-application-lifetime", oddNumbers...),
	func(d *draft) {
		q := pick(d, d.queues()...)
		d.set(pick(d, q, q.parent).key("maximum-application-lifetime"), 60)
		d.set(q.key("default-application-lifetime"), pick(d, 30, 60, 61, -1))
	},
	tamper(anyQueue, "accessible-node-labels", "x", "x,y", "*", "z", " ", "x,*"),
	tamper(anyQueue, "default-node-label-expression", "x", "y", "z", "x&&y", " "),
	tamper(anyQueue, "accessible-node-labels.x.capacity accessible-node-labels.x.maximum-capacity accessible-node-labels.z.capacity",
		"100", "50", "0", "101", "-1", "1w", "[memory=1024,vcores=1]"),
	tamper(anyQueue, "auto-create-child-queue.enabled "+autoV2+"enabled", "true", "true", "false", "yes"),
	templateFault, templateFault,
	tamper(anyLeaf, "acl_submit_applications acl_application_max_priority", "*", "ana bo cy", "[user=ana max_priority=3]", "[user=ana max_priority=x]"),
	tamperGlobal(capacity, "queue-mappings", "u:ana:nowhere", "u:ana", "x:ana:etl", "u:%user:%user", "u:%user:etl.%user", "g:%user:bi", "u:ana:root",
		"u::bi", "u:ana:root.bi,", "u:ana:bi:etl", "u:%user:nowhere.%user", "g:staff:%primary_group", "u:%user:%primary_group.%user", "u:ana:etl", "u:ana:root..bi"),
	jsonFault,
	tamperGlobal(capacity, "mapping-rule-format", "json", "legacy", "yaml"),
	tamperGlobal(capacity, "resource-calculator", "DominantResourceCalculator", "java.lang.String", " org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator "),
	tamperGlobal(capacity, "maximum-applications maximum-am-resource-percent node-locality-delay rack-locality-additional-delay max-parallel-apps "+
		"per-node-heartbeat.maximum-offswitch-assignments per-node-heartbeat.maximum-container-assignments user-limit-factor", oddNumbers...),
	tamperGlobal(capacity, "legacy-queue-mode.enabled", "false", "true"),
	func(d *draft) {
		d.set(monitor+"enable", true)
		pick(d,
			tamperGlobal(preemption, "monitoring_interval max_wait_before_kill total_preemption_per_round natural_termination_factor", oddNumbers...),
			tamperGlobal(intraQueue, "preemption-order-policy", "priority_first", "USERLIMIT_FIRST", "random"),
		)(d)
	},
	allocationFault, allocationFault, resourceTypeFault,
}

var (
	allocationFault = tamperGlobal(yarnScheduler, "minimum-allocation-mb minimum-allocation-vcores maximum-allocation-mb maximum-allocation-vcores",
		append([]string{"512", "16384", "8"}, oddNumbers...)...)
	resourceTypeFault = tamperGlobal("", resourceTypes, "disk", "disk,disk", "memory", "vcores", "memory-mb", "9lives", "a b", "example.com/ssd", "a/b/c")
)

// refreshTampering is what a refresh alone may refuse.
var refreshTampering = []func(*draft){
	func(*draft) {}, func(*draft) {}, func(*draft) {}, reshare, weights, absolute, maximumCapacity, dropLeaf, dropLeaf,
	tamper(anyLeaf, "maximum-allocation-mb", "1024", "4096", "8192"),
	tamper(anyParent, "state", "STOPPED"),
	func(d *draft) {
		q := pick(d, d.leaves()...)
		d.set(q.key("queues"), "sub")
		d.set(q.key("sub.capacity"), 100)
		d.set(q.key("state"), pick(d, "STOPPED", "RUNNING"))
	},
}

// dropLeaf takes a leaf away, and gives its capacity to a new queue.
func dropLeaf(d *draft) {
	q := pick(d, d.leaves()...)
	d.set(q.parent.key("queues"), strings.Replace(childNames(q.parent), q.name, "fresh", 1))
	d.Config[q.parent.key("fresh.capacity")] = d.Config[q.key("capacity")]
	if d.chance(50) {
		d.set(q.key("state"), "STOPPED")
	}
}

// nudgeCapacity tries the tolerance of the siblings' sum.
func nudgeCapacity(d *draft) {
	q := pick(d, d.queues()...)
	d.set(q.key("capacity"), q.percent+pick(d, 0.01, 0.04, 0.05, 0.06, -0.04, -0.05, -0.06, 1, -5))
}

func zeroCapacities(d *draft) {
	parent := pick(d, d.parents()...)
	for _, q := range parent.children {
		d.set(q.key("capacity"), 0)
	}
	if d.chance(50) {
		d.set(parent.key("allow-zero-capacity-sum"), true)
	}
}

func editChildren(d *draft) {
	parent := pick(d, d.parents()...)
	names := childNames(parent)
	d.set(parent.key("queues"), pick(d, names+",", names+",extra", names+","+parent.children[0].name, " "+strings.ReplaceAll(names, ",", " ,\n "),
		names+",a.b", names+",root", names+",,extra", parent.children[0].name, names+",my queue"))
}

func templateFault(d *draft) {
	q := pick(d, d.leaves()...)
	if d.chance(50) {
		d.set(q.key("auto-create-child-queue.enabled"), true)
		tamper(func(*draft) []*queue { return []*queue{q} }, "leaf-queue-template.capacity leaf-queue-template.maximum-capacity",
			"50", "101", "-1", "0", "2w", "x", "[memory=1024,vcores=1]", "[memory=999999,vcores=1]")(d)
		return
	}
	delete(d.Config, q.key("ordering-policy"))
	d.set(q.key(autoV2+"enabled"), true)
	d.set(q.key(autoV2+pick(d, "template", "leaf-template", "parent-template")+".capacity"), pick(d, "2w", "50", "101", "x", "20000w"))
}

func jsonFault(d *draft) {
	rule := d.jsonRule()
	switch d.IntN(5) {
	case 0:
		delete(rule, pick(d, "type", "matches", "policy", "customPlacement", "value"))
	case 1:
		rule[pick(d, "type", "policy", "fallbackResult", "create", "colour")] = "bogus"
	case 2:
		rule["parentQueue"] = pick(d, "root.nowhere", d.leafName(), pick(d, d.parents()...).path)
	case 3:
		rule["policy"], rule["customPlacement"] = "custom", pick(d, "root.nowhere", "root", "root.%user.x", "nowhere.%user", "root..x", "%bogus")
	}
	d.setJSONRules([]map[string]any{rule})
	if d.chance(15) {
		d.set(capacity+"mapping-rule-json", pick(d, "{", "{}", "[]", `{"rules":[]}`))
	}
}
