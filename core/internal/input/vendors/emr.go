package vendors

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/decode"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/hadoopconf"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/scenario"
)

// EMR reads Amazon EMR's configuration classifications.
type EMR struct {
	// files names those that have been read.
	files []string
}

// IsEMR recognises a classification at any depth: in a list, a response of EMR's API or a CloudFormation template.
func IsEMR(file *format.File) bool { return classifications(file.YAML) != nil }

// Read takes the properties of the capacity-scheduler and yarn-site classifications.
func (e *EMR) Read(file *format.File) *scenario.Scenario {
	root := file.YAML
	file.Copy.BeforeYAML(func() { markUsedInEMR(root, file.Copy.Filter) })
	refuseSeveralClusters(root, file.Findings)
	defaults := parameterDefaults(root)
	sc := &scenario.Scenario{}
	for _, properties := range schedulingProperties(root) {
		for _, p := range decode.Entries(properties, file.Findings) {
			value, usesDefault := resolve(p, defaults)
			if value != "" {
				sc.Config = append(sc.Config, scenario.Property{Name: strings.TrimSpace(p.Key), Value: value, Source: p.Source})
			}
			if usesDefault && hadoopconf.AffectsScheduling(p.Key) {
				file.Findings.Warnf(p.Source, "template-default",
					"%s is a parameter of the stack, so Fairground uses its default", p.Key)
			}
		}
	}
	if sc.Config == nil {
		file.Findings.Warnf(root.Source, "unused-file",
			"no capacity-scheduler or yarn-site classification here sets anything")
	}
	e.files = append(e.files, file.Name)
	return sc
}

// Finish warns if EMR's classifications are the only configuration of the queues.
func (e *EMR) Finish(whole *scenario.Scenario, findings *finding.List) {
	if len(e.files) == 0 {
		return
	}
	setsQueues := slices.ContainsFunc(whole.Config, func(p scenario.Property) bool {
		return strings.HasPrefix(p.Name, hadoopconf.CapacityPrefix)
	})
	hasBaseFile := slices.ContainsFunc(whole.Config, func(p scenario.Property) bool {
		return p.Name == hadoopconf.RootQueues && !slices.Contains(e.files, p.Source.File)
	})
	if setsQueues && !hasBaseFile {
		findings.Warnf(scenario.Source{File: e.files[0]}, "incomplete",
			"this is incomplete alone: EMR adds it to its own capacity-scheduler.xml; give that file too, before this one")
	}
}

// entry finds a key in any letter case, as the tools that start EMR clusters differ in that.
func entry(n *yamltree.Node, keys ...string) *yamltree.Node {
	if n == nil || n.Kind != yamltree.Map {
		return nil
	}
	for _, item := range n.Items {
		if slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(item.Key, key) }) {
			return item
		}
	}
	return nil
}

func classifications(n *yamltree.Node) (found []*yamltree.Node) {
	name := entry(n, "Classification")
	if name != nil && name.Kind == yamltree.Scalar {
		return []*yamltree.Node{n}
	}
	for _, item := range n.Items {
		found = append(found, classifications(item)...)
	}
	return found
}

// schedulingProperties lists the maps of properties in the classifications that affect the scheduler.
func schedulingProperties(n *yamltree.Node) (found []*yamltree.Node) {
	for _, c := range classifications(n) {
		name := strings.TrimSpace(entry(c, "Classification").Text)
		properties := entry(c, "Properties", "ConfigurationProperties")
		if properties != nil && (name == "capacity-scheduler" || name == "yarn-site") {
			found = append(found, properties)
		}
	}
	return found
}

// markUsedInEMR says what a copy keeps. Read looks at the default of every parameter
// of a stack, but the copy keeps only those that a property which is read refers to.
func markUsedInEMR(root *yamltree.Node, filter known.Filter) {
	for _, classification := range classifications(root) {
		classification.MarkUsed()
		entry(classification, "Classification").MarkUsed()
	}
	var usedTexts []string
	for _, properties := range schedulingProperties(root) {
		properties.MarkUsed()
		for _, p := range properties.Items {
			switch {
			case filter.Keeps(strings.TrimSpace(p.Key)):
				p.Walk(func(n *yamltree.Node) {
					n.MarkUsed()
					usedTexts = append(usedTexts, n.Text)
				})
			case p.Tag == "!Ref" || p.Kind == yamltree.Map && p.Get("Ref") != nil:
				p.MarkUsed() // It holds only a parameter's name.
			default:
				p.MarkProperty()
			}
		}
	}
	for _, p := range entry(root, "Parameters").Children() {
		refersToIt := func(text string) bool { return text == p.Key || strings.Contains(text, "${"+p.Key+"}") }
		value := p.Get("Default")
		if value != nil && !slices.ContainsFunc(usedTexts, refersToIt) {
			value.MarkUnused()
		}
	}
	for _, resource := range entry(root, "Resources").Children() {
		kind := entry(resource, "Type")
		if kind != nil && schedulingProperties(resource) != nil {
			kind.MarkUsed()
		}
	}
}
