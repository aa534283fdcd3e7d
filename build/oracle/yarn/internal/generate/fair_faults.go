package generate

import (
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// FairConfigurations has no apps. It tampers with a sound allocation file, at start or in a reload.
// Only Hadoop can say which of the results are broken.
func FairConfigurations() Family {
	return Family{scheduler: "fair", base: (*draft).addCluster, background: fairFeatures(), finish: func(d *draft) {
		sound := d.allocationFile()
		for range pick(d, 0, 1, 1, 1, 1, 2) {
			pick(d, fairTampering...)(d)
		}
		tampered := d.allocationFile()
		if d.chance(15) {
			edit := pick(d, textEdits...)
			tampered = strings.Replace(tampered, edit[0], edit[1], pick(d, 1, -1))
		}
		d.Apps, d.Users, d.Profiles, d.Events, d.Allocations = nil, nil, nil, nil, tampered
		if d.chance(35) {
			d.Allocations = sound
			d.reload(spec.Second, tampered)
		}
	}}
}

// tamperElement gives one of the queues one of the values, in one of the elements, which are separated by spaces.
func tamperElement(names string, values ...string) func(*draft) {
	return func(d *draft) {
		d.element(pick(d, d.allQueues()...), pick(d, strings.Fields(names)...), pick(d, values...))
	}
}

// tamperTopLevel is tamperElement for what stands outside any queue.
func tamperTopLevel(names string, values ...string) func(*draft) {
	return func(d *draft) { d.global(pick(d, strings.Fields(names)...), pick(d, values...)) }
}

var (
	oddTexts     = append([]string{"", " ", "NaN", "<![CDATA[2]]>", "<!-- two -->2", "<b>2</b>", "+3"}, oddNumbers...)
	oddResources = []string{
		"1024 mb", "2 vcores", "4 gb, 2 vcores", "-1024 mb, 2 vcores", "1024 mb, -2 vcores", "1024mb2vcores", "1024.9 mb, 2.5 vcores", "",
		"3000000000 mb, 2 vcores", "50%", "150%", "-5%", "50 %", "50% memory", "50% cpu, 25% memory", "50% memory, 4 vcores", "half", "1024, 2",
		"memory-mb=1024", "memory-mb=1Gi, vcores=2", "memory-mb=50%, vcores=2", "memory=1024, vcores=2", "memory-mb=1024, ssd=2", "vcores=-1",
		"memory-mb=1024.5", "memory-mb=", "vcores = 2 , memory-mb = 2048", "memory-mb=50%", "memory-mb=5000000000", "1024 mb, 2 vcores, 1 gpu",
	}
	oddPolicies = []string{"fifo", "fair", "drf", "DRF", "Fair", "lottery", "", " drf ", "java.lang.String"}
)

var fairTampering = []func(*draft){
	tamperElement("weight maxRunningApps maxAMShare", oddTexts...),
	tamperElement("weight maxRunningApps maxAMShare", oddTexts...),
	tamperElement("minSharePreemptionTimeout fairSharePreemptionTimeout fairSharePreemptionThreshold allowPreemptionFrom", oddTexts...),
	tamperElement("minResources maxResources", oddResources...),
	tamperElement("minResources maxResources", oddResources...),
	tamperElement("maxChildResources maxContainerAllocation", oddResources...),
	tamperElement("schedulingPolicy schedulingMode", oddPolicies...),
	tamperElement("aclSubmitApps aclAdministerApps", "", " ", "*", "ana bo cy"),
	tamperElement("reservation maxAMShare colour userMaxAppsDefault", "0.5", ""),
	tamperTopLevel("queueMaxAppsDefault userMaxAppsDefault queueMaxAMShareDefault", oddTexts...),
	tamperTopLevel("defaultFairSharePreemptionTimeout defaultMinSharePreemptionTimeout defaultFairSharePreemptionThreshold fairSharePreemptionTimeout", oddTexts...),
	tamperTopLevel("queueMaxResourcesDefault", oddResources...),
	tamperTopLevel("defaultQueueSchedulingPolicy defaultQueueSchedulingMode", oddPolicies...),
	tamperTopLevel("weight colour queuePlacementPolicy", "1", ""),
	func(d *draft) {
		pick(d, d.allQueues()...).add(pick(d, "", " ", "a.b", " padded ", "root", "Root", "etl", "my queue", "default", "\u00e9t\u00e9"))
	},
	func(d *draft) {
		pick(d, d.allQueues()...).attributes = pick(d, ` type="parent"`, ` type="leaf"`, ` type="PARENT"`)
	},
	func(d *draft) {
		d.topLevel = append(d.topLevel, pick(d, `<queue name="root"/>`, `<queue name="beside"/>`, `<queue/>`, `<pool name="etl"/>`, `<user/>`,
			fmt.Sprintf(`<user name="ana"><maxRunningApps>%s</maxRunningApps></user>`, pick(d, oddTexts...))))
	},
	oddRules, oddRules, oddRules,
	tamperGlobal(fair, "update-interval-ms max.assign locality.threshold.node reservable-nodes", oddNumbers...),
	tamperGlobal(yarnScheduler, "increment-allocation-mb increment-allocation-vcores reservation-threshold.increment-multiple", oddNumbers...),
	allocationFault, resourceTypeFault,
}

var textEdits = [][2]string{
	{"allocations>", "allocation>"}, {"</allocations>", ""}, {"</queue>", "</pool>"}, {"<queue ", "<Queue "}, {`name="`, `Name="`},
	{"<allocations>", `<?xml version="1.0"?><!-- a note --><allocations>`}, {"<allocations>", `<!DOCTYPE allocations><allocations>`},
	{"<allocations>", ` <?xml version="1.0"?><allocations>`}, {"<allocations>", `<allocations xmlns="urn:x">stray text`},
	{"</queue>", "R&D</queue>"}, {"</allocations>", "</allocations><allocations/>"}, {"\n", "\r\n"}, {`"`, `'`}, {"</queue>", "<!-- a -- b --></queue>"},
}

// oddRules draws placement rules with no regard to which may follow which.
func oddRules(d *draft) {
	rule := func() string {
		name := pick(d, "specified", "user", "primaryGroup", "secondaryGroupExistingQueue", "default", "default", "reject", "nestedUserQueue", "lottery")
		return fmt.Sprintf(`rule name=%q%s`, name, pick(d, "", "", d.createAttribute(), ` create="false"`, ` create="no"`, ` queue="a..b"`, ` queue="etl"`))
	}
	var rules []string
	for range d.between(1, 3) {
		if d.chance(25) {
			outer := pick(d, `rule name="nestedUserQueue"`+d.createAttribute(), rule())
			rules = append(rules, "<"+outer+">", "  <"+rule()+"/>", "</rule>")
		} else {
			rules = append(rules, "<"+rule()+"/>")
		}
	}
	d.setPolicy(rules)
}
