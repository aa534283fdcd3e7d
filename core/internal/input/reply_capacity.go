package input

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

const capacityPrefix = "yarn.scheduler.capacity."

// capacityInfo turns the CapacityScheduler's answer of /ws/v1/cluster/scheduler back into properties.
type capacityInfo struct {
	root   *reply
	config scenario.Config
	// preempts says that some leaf can be preempted, and so that the monitor is on.
	preempts, preemptsWithin bool
	// mixed says that the capacities cannot be those of legacy queue mode.
	mixed bool
}

func (l *loader) parseCapacityInfo(root *reply) *scenario.Scenario {
	c := &capacityInfo{root: root}
	c.survey(root)
	c.cluster()
	c.queue(root, capacityPrefix+"root.")
	l.findings.Warnf(root.Source, "partial-config", "/scheduler does not tell the resource calculator, the minimum allocation, queue mappings, "+
		"user weights or the timing of preemption, so Hadoop's defaults stand in; /scheduler-conf and yarn-site.xml have them")
	return &scenario.Scenario{Scheduler: scenario.Capacity, Config: c.config}
}

// listed leaves out the queues that were created for apps.
func listed(q *reply) []*reply {
	return slices.DeleteFunc(q.get("queues").all("queue"), func(child *reply) bool {
		return strings.HasPrefix(child.text("creationMethod"), "dynamic") || child.text("isAutoCreatedLeafQueue") == "true"
	})
}

func (c *capacityInfo) survey(q *reply) {
	c.preempts = c.preempts || q.text("preemptionDisabled") == "false"
	c.preemptsWithin = c.preemptsWithin || q.text("intraQueuePreemptionDisabled") == "false"
	children := listed(q)
	for _, child := range children {
		c.mixed = c.mixed || child.text("mode") == "mixed" || child.text("mode") != children[0].text("mode")
		c.survey(child)
	}
}

func (c *capacityInfo) set(name, value string, at *reply) {
	c.config = append(c.config, scenario.Property{Name: name, Value: value, Source: at.Source})
}

// carry sets a property from a field, unless that is missing or has one of the values that mean nothing.
func (c *capacityInfo) carry(name string, field *reply, idle ...string) {
	if value := field.text(); value != "" && !slices.Contains(idle, value) {
		c.set(name, value, field)
	}
}

func (c *capacityInfo) cluster() {
	root := c.root
	if c.preempts {
		c.set("yarn.resourcemanager.scheduler.monitor.enable", "true", root)
	}
	if c.preemptsWithin {
		c.set("yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled", "true", root)
	}
	if c.mixed {
		c.set(capacityPrefix+"legacy-queue-mode.enabled", "false", root)
	}
	largest := root.get("maximumAllocation")
	c.carry("yarn.scheduler.maximum-allocation-mb", largest.get("memory"), "0")
	c.carry("yarn.scheduler.maximum-allocation-vcores", largest.get("vCores"), "0")
	if custom := customNames(largest.resources()); len(custom) > 0 {
		c.set("yarn.resource-types", strings.Join(custom, ","), largest)
		// YARN starts with custom resources under no other.
		c.set(capacityPrefix+"resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator", largest)
	}
}

func customNames(amounts scenario.Resources) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(amounts)), func(name string) bool { return name == "memory" || name == "vcores" })
}

func (c *capacityInfo) queue(q *reply, key string) {
	var names []string
	for _, child := range listed(q) {
		name := child.text("queueName")
		names = append(names, name)
		c.queue(child, key+name+".")
	}
	if names != nil {
		c.set(key+"queues", strings.Join(names, ","), q.get("queues"))
	}
	c.capacities(q, key)
	c.access(q, key)
	c.creation(q, key)
	c.carry(key+"max-parallel-apps", q.get("maxParallelApps"), strconv.Itoa(math.MaxInt32))
	c.carry(key+"priority", q.get("queuePriority"), "0")
	own, whole := q.get("maximumAllocation"), c.root.get("maximumAllocation")
	c.carry(key+"maximum-allocation-mb", own.get("memory"), "0", whole.text("memory"))
	c.carry(key+"maximum-allocation-vcores", own.get("vCores"), "0", whole.text("vCores"))
	if policy := q.get("orderingPolicyInfo"); strings.HasPrefix(strings.ToLower(policy.text()), "fair") {
		c.set(key+"ordering-policy", "fair", policy)
	} else if policy.text() == "priority-utilization" {
		c.carry(key+"ordering-policy", policy)
	}
	if q.get("userLimit") != nil {
		c.leaf(q, key)
	}
}

func (c *capacityInfo) leaf(q *reply, key string) {
	c.carry(key+"minimum-user-limit-percent", q.get("userLimit"))
	c.carry(key+"user-limit-factor", q.get("userLimitFactor"))
	c.carry(key+"maximum-applications", q.get("maxApplications"))
	c.carry(key+"default-application-priority", q.get("defaultPriority"), "0")
	c.carry(key+"maximum-application-lifetime", q.get("maxApplicationLifetime"), "-1", "0")
	c.carry(key+"default-application-lifetime", q.get("defaultApplicationLifetime"), "-1", "0")
	if c.preempts {
		c.carry(key+"disable_preemption", q.get("preemptionDisabled"), "false")
	}
	if c.preemptsWithin {
		c.carry(key+"intra-queue-preemption.disable_preemption", q.get("intraQueuePreemptionDisabled"), "false")
	}
}

func (c *capacityInfo) capacities(q *reply, key string) {
	partitions := q.get("capacities").all("queueCapacitiesByPartition")
	if partitions == nil {
		partitions = []*reply{q} // Hadoop 2.7 and earlier know only the default one
	}
	for _, p := range partitions {
		own := key
		if label := p.text("partitionName"); label != "" {
			own += "accessible-node-labels." + label + "."
		} else if q == c.root {
			continue
		}
		if percent := p.get("maxAMLimitPercentage"); percent.number() != 0 && q.get("userLimit") != nil {
			c.set(own+"maximum-am-resource-percent", strconv.FormatFloat(percent.number()/100, 'f', -1, 32), percent)
		}
		switch vector := p.get("queueCapacityVectorInfo", "configuredCapacityVector"); {
		case q == c.root:
			c.carry(own+"capacity", p.get("capacity"))
			continue
		case c.mixed && vector != nil:
			c.carry(own+"capacity", vector, "[]")
		case q.text("mode") == "absolute" || q.text("isAbsoluteResource") == "true":
			c.set(own+"capacity", bracketed(p.get("configuredMinResource").resources()), p)
		case q.text("mode") == "weight":
			c.set(own+"capacity", cmp.Or(p.text("weight"), q.text("weight"))+"w", p)
		default:
			c.carry(own+"capacity", p.get("capacity"))
		}
		if maximum := p.get("configuredMaxResource"); maximum.number("memory") > 0 {
			c.set(own+"maximum-capacity", bracketed(maximum.resources()), maximum)
		} else if q.text("mode") != "absolute" {
			c.carry(own+"maximum-capacity", p.get("maxCapacity"))
		}
	}
}

func bracketed(amounts scenario.Resources) string {
	text := fmt.Sprintf("[memory=%v,vcores=%v", amounts["memory"], amounts["vcores"])
	for _, name := range customNames(amounts) {
		text += fmt.Sprintf(",%s=%v", name, amounts[name])
	}
	return text + "]"
}

func (c *capacityInfo) access(q *reply, key string) {
	usual := "*"
	if q != c.root {
		usual = " "
		c.set(key+"accessible-node-labels", cmp.Or(strings.Join(q.texts("nodeLabels"), ","), " "), q)
		c.carry(key+"default-node-label-expression", q.get("defaultNodeLabelExpression"))
	}
	if state := q.get("state"); state != nil && state.text() != "RUNNING" {
		c.set(key+"state", "STOPPED", state)
	}
	for _, acl := range q.get("queueAcls").all("queueAcl") {
		name := map[string]string{"SUBMIT_APP": "acl_submit_applications", "ADMINISTER_QUEUE": "acl_administer_queue"}[acl.text("accessType")]
		if list := acl.get("accessControlList"); name != "" && list != nil && list.Text != usual {
			c.set(key+name, list.Text, list)
		}
	}
}

func (c *capacityInfo) creation(q *reply, key string) {
	const flexible = "auto-queue-creation-v2."
	template := func(start, field string) {
		for _, p := range q.get(field).all("property") {
			c.carry(key+start+p.text("name"), p.get("value"))
		}
	}
	switch eligibility := q.get("autoCreationEligibility"); {
	case eligibility.text() == "flexible":
		c.set(key+flexible+"enabled", "true", eligibility)
		template(flexible+"template.", "autoQueueTemplateProperties")
		template(flexible+"parent-template.", "autoQueueParentTemplateProperties")
		template(flexible+"leaf-template.", "autoQueueLeafTemplateProperties")
	case eligibility.text() == "legacy" || q.text("autoCreateChildQueueEnabled") == "true":
		c.set(key+"auto-create-child-queue.enabled", "true", q)
		template("", "leafQueueTemplate")
	}
}
