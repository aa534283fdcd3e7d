package hadoopconf

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/scenario"
)

// RenderIt is the advice for a template that has not been filled in.
const RenderIt = "give the file that it renders to"

// Placeholder matches where a template leaves a value to be filled in.
// It skips a ${name} with a dot, which may be one of Java's system properties that Hadoop fills in.
var Placeholder = regexp.MustCompile(`\{\{.*?\}\}|<%.*?%>|\$\{[A-Za-z_]\w*\}`)

// AffectsScheduling reports whether a wrong value of this property could change the scheduler's decisions.
func AffectsScheduling(name string) bool {
	prefixes := []string{
		"yarn.scheduler.", "yarn.resource-types", "yarn.acl.", "yarn.resourcemanager.monitor.",
		"yarn.resourcemanager.scheduler.class", "yarn.resourcemanager.scheduler.monitor.",
	}
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.ContainsFunc(prefixes, hasPrefix) && !strings.HasSuffix(name, ".allocation.file")
}

// RefusePlaceholders reports those that are in force and that affect scheduling. One in a host name does no harm.
func RefusePlaceholders(config scenario.Config, findings *finding.List) {
	const maxChecked = 20
	last := make(map[string]int, len(config))
	for i, p := range config {
		last[p.Name] = i
	}
	for i, p := range config {
		value, _ := p.Value.(string)
		if last[p.Name] != i || !AffectsScheduling(p.Name) || !strings.ContainsAny(p.Name+value, "{<") {
			continue
		}
		for _, found := range Placeholder.FindAllString(p.Name+" "+value, maxChecked) {
			_, isProperty := last[strings.TrimSuffix(strings.TrimPrefix(found, "${"), "}")]
			if !isProperty {
				findings.Errorf(p.Source, "template",
					"this is an unrendered template, as %s has %s; %s, or set that property in a later file",
					p.Name, format.Quote(found), RenderIt)
				break
			}
		}
	}
}
