package generate

import (
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

const (
	monitor          = "yarn.resourcemanager.scheduler.monitor."
	capacityPackage  = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity."
	preemptionPolicy = "org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy"
	autoV2           = "auto-queue-creation-v2."
)

// addMonitor runs one more of the scheduler's periodic policies.
func (d *draft) addMonitor(policy string) {
	if others, ok := d.Config[monitor+"policies"]; ok {
		policy = fmt.Sprint(others, ",", policy)
	}
	d.set(monitor+"enable", true)
	d.set(monitor+"policies", policy)
}

// leaveToRules has some apps name no queue.
func (d *draft) leaveToRules(percent int) {
	d.addGroups()
	for _, app := range some(d, percent, d.apps()) {
		app.Queue = pick(d, "", "", "default")
	}
}

func (d *draft) leafName() string {
	leaf := pick(d, d.leaves()...)
	return pick(d, leaf.name, leaf.path)
}

func legacyMappings(d *draft) {
	d.leaveToRules(60)
	var rules []string
	for range d.between(1, 4) {
		rules = append(rules, pick(d,
			"u:"+pick(d, users...)+":"+d.leafName(), "g:"+pick(d, "staff", "bi", "etl")+":"+d.leafName(), "u:%user:"+d.leafName(),
			"u:%user:%primary_group", "u:%user:%secondary_group", "u:%user:%user", "u:bo:root.%secondary_group"))
	}
	d.set(capacity+"queue-mappings", strings.Join(rules, ","))
}

func mappingOverride(d *draft) { d.set(capacity+"queue-mappings-override.enable", true) }

func jsonMappings(d *draft) {
	d.leaveToRules(60)
	var rules []map[string]any
	for range d.between(1, 5) {
		rules = append(rules, d.jsonRule())
	}
	rules = append(rules, map[string]any{"type": "user", "matches": pick(d, "*", "*", "ana"), "policy": "custom", "customPlacement": d.leafName()})
	d.setJSONRules(rules)
}

func (d *draft) setJSONRules(rules []map[string]any) {
	text, _ := json.Marshal(map[string]any{"rules": rules}) // maps of strings always encode
	d.set(capacity+"mapping-rule-format", "json")
	d.set(capacity+"mapping-rule-json", string(text))
}

func (d *draft) jsonRule() map[string]any {
	match := pick(d, [2]string{"user", "*"}, [2]string{"user", pick(d, users...)}, [2]string{"group", pick(d, "staff", "bi")},
		[2]string{"application", pick(d, d.Apps...).Name})
	policy := pick(d, "specified", "reject", "defaultQueue", "setDefaultQueue", "user", "primaryGroup", "secondaryGroup",
		"primaryGroupUser", "secondaryGroupUser", "applicationName", "custom")
	rule := map[string]any{"type": match[0], "matches": match[1], "policy": policy}
	switch {
	case policy == "setDefaultQueue":
		rule["value"] = d.leafName()
	case policy == "custom":
		rule["customPlacement"] = pick(d, d.leafName(), "root.%primary_group", "%specified")
	case policy == "reject" && match[1] == "*":
		rule["matches"] = "cy"
	case policy == "applicationName" || policy == "user":
		if d.chance(50) {
			rule["parentQueue"] = "root"
		}
	}
	if d.chance(70) {
		rule["fallbackResult"] = pick(d, "skip", "skip", "placeDefault", "reject")
	}
	if d.chance(40) {
		rule["create"] = d.chance(50)
	}
	return rule
}

// leafTemplates turns a leaf into a parent whose children are made for each user.
func leafTemplates(d *draft) {
	d.leaveToRules(60)
	parent := pick(d, slices.DeleteFunc(d.leaves(), func(q *queue) bool { return q.name == "default" })...)
	template := func(property string) string { return parent.key("leaf-queue-template." + property) }
	d.set(parent.key("auto-create-child-queue.enabled"), true)
	delete(d.Config, parent.key("ordering-policy"))
	if percent := pick(d, 25, 40, 50, 50, 100); d.has("absolute") {
		d.set(template("capacity"), d.amounts(parent.fraction()*float64(percent)/300))
	} else {
		d.set(template("capacity"), percent)
		d.set(template("maximum-capacity"), pick(d, 100, 100, max(percent, 60)))
	}
	d.addTemplateSettings(template)
	for _, label := range d.labelsOf(parent) {
		if !d.has("absolute") && d.chance(70) {
			d.set(template("accessible-node-labels."+label+".capacity"), 50)
		}
	}
	if d.chance(20) {
		d.set(parent.key("auto-create-child-queue.max-queues"), 2)
	}
	if d.chance(15) {
		d.set(parent.key("auto-create-child-queue.fail-on-exceeding-parent-capacity"), true)
	}
	d.set(capacity+"queue-mappings", "u:%user:"+pick(d, parent.name, parent.path)+"."+pick(d, "%user", "%user", "%primary_group"))
}

func (d *draft) addTemplateSettings(key func(property string) string) {
	for _, setting := range some(d, 35, [][2]string{
		{"user-limit-factor", "3"}, {"maximum-am-resource-percent", "0.9"}, {"ordering-policy", "fair"},
		{"minimum-user-limit-percent", "30"}, {"maximum-applications", "2"}, {"max-parallel-apps", "1"},
	}) {
		d.set(key(setting[0]), setting[1])
	}
}

func queueManagement(d *draft) {
	d.given("yarn.resourcemanager.monitor.capacity.queue-management.monitoring-interval", pick(d, 1500, 3000, 4000))
	d.addMonitor(capacityPackage + "QueueManagementDynamicEditPolicy")
	for _, app := range d.apps() {
		if app.Queue == "" || app.Queue == "default" {
			app.Tasks = app.Tasks[:1]
			app.Tasks[0].Count = min(app.Tasks[0].Count, 3)
			app.Submit += d.moment(0, 30)
		}
	}
}

// autoParents lists the parents under which queues can be made on demand.
func (d *draft) autoParents() []*queue {
	return slices.DeleteFunc(d.parents(), func(q *queue) bool { return d.Config[q.key(autoV2+"enabled")] == nil })
}

func autoQueues(d *draft) {
	parents := some(d, 40, d.parents())
	for _, parent := range parents {
		d.set(parent.key(autoV2+"enabled"), true)
		if d.chance(15) {
			d.set(parent.key(autoV2+"max-queues"), len(parent.children)+1)
		}
	}
	if d.chance(15) {
		d.set(capacity+autoV2+"maximum-queue-depth", pick(d, 1, 3))
	}
	for _, app := range some(d, 50, d.apps()) {
		app.Queue = pick(d, parents...).path + pick(d, ".p", ".p", ".q", ".r", ".team.p", ".team.q", ".team.sub.p")
	}
	if d.Config[capacity+"queue-mappings"] == nil && d.Config[capacity+"mapping-rule-json"] == nil && d.chance(40) {
		d.leaveToRules(30)
		d.setJSONRules([]map[string]any{{
			"type": "user", "matches": "*", "policy": pick(d, "user", "primaryGroupUser", "secondaryGroupUser", "applicationName"),
			"parentQueue": parents[0].path, "create": true, "fallbackResult": "skip",
		}})
	}
}

func autoQueueTemplates(d *draft) {
	for _, parent := range d.autoParents() {
		leafTemplate := autoV2 + pick(d, "", "", "leaf-") + "template."
		if d.chance(25) {
			leafTemplate = "*." + leafTemplate
		}
		d.set(parent.key(leafTemplate+"capacity"), pick(d, "0.5w", "3w", "10w"))
		if d.chance(40) {
			d.set(parent.key(leafTemplate+"maximum-capacity"), pick(d, 20, 50))
		}
		if d.chance(40) {
			d.set(parent.key(autoV2+"parent-template.capacity"), "5w")
		}
		d.addTemplateSettings(func(property string) string { return parent.key(autoV2 + "leaf-template." + property) })
	}
}

// autoQueueExpiry has the apps of the new queues end early, so that their weight goes back to the others.
func autoQueueExpiry(d *draft) {
	d.given(capacity+autoV2+"queue-expiration-time", d.between(2, 8))
	d.addMonitor(capacityPackage + "AutoCreatedQueueDeletionPolicy")
	for _, app := range d.apps() {
		if dynamic := strings.HasSuffix(app.Queue, ".p") || strings.HasSuffix(app.Queue, ".q"); dynamic {
			app.Tasks = []spec.Stage{{Count: 2, Duration: d.moment(1, 4), Resources: spec.Resources{}}}
		} else {
			app.Submit += d.moment(0, 30)
		}
	}
}
