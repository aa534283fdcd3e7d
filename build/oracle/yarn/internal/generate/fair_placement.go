package generate

import (
	"fmt"
	"slices"
)

func dynamicQueues(d *draft) {
	d.addGroups()
	for _, app := range some(d, 50, d.apps()) {
		name := pick(d, d.parents()...).path + pick(d, ".p", ".p", ".q", ".team.p")
		assign(d, &app.Queue, pick(d, name, name, name, name, name, "", "", "default", "p", pick(d, d.queues()...).path+".p", pick(d, ".p", "p.", "root")))
	}
}

func maxChildResources(d *draft) {
	for _, q := range d.parents() {
		d.element(q, "maxChildResources", d.resources(pick(d, 0.1, 0.2, 0.3), true))
	}
}

func placementProperties(d *draft) {
	d.leaveToRules(20)
	for _, name := range some(d, 40, []string{"user-as-default-queue", "allow-undeclared-pools"}) {
		d.set(fair+name, false)
	}
}

func (d *draft) createAttribute() string { return pick(d, "", ` create="true"`, ` create="false"`) }

func (d *draft) setPolicy(rules []string) {
	start := slices.Index(d.topLevel, "<queuePlacementPolicy>")
	kept := slices.Clone(d.topLevel)
	if start >= 0 {
		kept = slices.Delete(kept, start, slices.Index(kept, "</queuePlacementPolicy>")+1)
	}
	assign(d, &d.topLevel, append(kept, enclose("queuePlacementPolicy", "", rules)...))
}

func (d *draft) terminalRule() string {
	return pick(d, `<rule name="reject"/>`, `<rule name="default"/>`, `<rule name="user"/>`, `<rule name="primaryGroup" create="true"/>`,
		fmt.Sprintf(`<rule name="default" queue=%q/>`, pick(d, pick(d, d.leaves()...).path, "other")))
}

func placementRules(d *draft) {
	d.leaveToRules(40)
	rules := some(d, 40, []string{
		`<rule name="specified"` + d.createAttribute() + `/>`, `<rule name="user" create="false"/>`,
		`<rule name="primaryGroup" create="false"/>`, `<rule name="secondaryGroupExistingQueue" create="false"/>`,
		`<rule name="default" create="false" queue="ml"/>`,
	})
	d.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
	d.setPolicy(append(rules, d.terminalRule()))
}

func nestedUserQueues(d *draft) {
	d.leaveToRules(60)
	people := d.root.add("staff")
	people.attributes = ` type="parent"`
	inner := pick(d, `<rule name="primaryGroup" create="false"/>`, `<rule name="secondaryGroupExistingQueue" create="false"/>`,
		`<rule name="default" queue="staff" create="false"/>`, `<rule name="primaryGroup"/>`, `<rule name="default" queue="root.guests"/>`)
	rules := slices.Concat([]string{`<rule name="specified"` + d.createAttribute() + `/>`}, enclose("rule", ` name="nestedUserQueue"`, []string{inner}))
	if slices.Contains([]string{`<rule name="primaryGroup"/>`, `<rule name="default" queue="root.guests"/>`}, inner) {
		d.setPolicy(rules)
	} else {
		d.setPolicy(append(rules, d.terminalRule()))
	}
}
