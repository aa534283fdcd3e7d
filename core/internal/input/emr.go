package input

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/scenario"
)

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

// classifications finds EMR's at any depth: in a list, an answer of its API or a CloudFormation template.
func classifications(n *yamltree.Node) (found []*yamltree.Node) {
	if name := entry(n, "Classification"); name != nil && name.Kind == yamltree.Scalar {
		return []*yamltree.Node{n}
	}
	for _, item := range n.Items {
		found = append(found, classifications(item)...)
	}
	return found
}

// schedulingProperties lists the maps of properties in the classifications that bear on the scheduler.
func schedulingProperties(n *yamltree.Node) (maps []*yamltree.Node) {
	for _, c := range classifications(n) {
		if name := strings.TrimSpace(entry(c, "Classification").Text); name == "capacity-scheduler" || name == "yarn-site" {
			if properties := entry(c, "Properties", "ConfigurationProperties"); properties != nil {
				maps = append(maps, properties)
			}
		}
	}
	return maps
}

func (l *loader) parseEMR(root *yamltree.Node) *scenario.Scenario {
	var clusters []string
	if resources := entry(root, "Resources"); resources != nil {
		for _, r := range resources.Items {
			if kind := entry(r, "Type"); kind != nil && kind.Text == "AWS::EMR::Cluster" && schedulingProperties(r) != nil {
				clusters = append(clusters, r.Key)
			}
		}
	}
	if len(clusters) > 1 {
		l.findings.Errorf(root.Source, "ambiguous", "the template configures the clusters %s; keep one in the copy that you give", textfmt.List(clusters))
	}
	t := stack{defaults: map[string]string{}}
	if parameters := entry(root, "Parameters"); parameters != nil {
		for _, p := range parameters.Items {
			if value := p.Get("Default"); value != nil && value.Kind == yamltree.Scalar {
				t.defaults[p.Key] = value.Text
			}
		}
	}
	sc := &scenario.Scenario{}
	for _, properties := range schedulingProperties(root) {
		for _, p := range (decoder{l.findings}).entries(properties, properties.Key) {
			if value := t.resolve(p); value != "" {
				sc.Config = append(sc.Config, scenario.Property{Name: strings.TrimSpace(p.Key), Value: value, Source: p.Source})
			}
			if t.tookDefault && bearsOnScheduling(p.Key) {
				l.findings.Warnf(p.Source, "template-default", "%s is a parameter of the stack, and is taken to have its default", p.Key)
			}
		}
	}
	if sc.Config == nil {
		l.findings.Warnf(root.Source, "unused-file", "no capacity-scheduler or yarn-site classification here sets anything")
	}
	l.overlays = append(l.overlays, root.Source.File)
	return sc
}

// stack resolves a CloudFormation template's values.
type stack struct {
	defaults map[string]string
	// tookDefault says that the last value used one.
	tookDefault bool
}

var reference = regexp.MustCompile(`\$\{[^}!]+\}`)

// resolve gives a Ref or a Sub its parameters' defaults. What is left is written
// in braces, and is reported as a template if nothing overrides it.
func (s *stack) resolve(n *yamltree.Node) string {
	function, argument := strings.TrimPrefix(n.Tag, "!"), n
	if n.Kind == yamltree.Map && len(n.Items) == 1 && function == "" {
		function, argument = strings.TrimPrefix(n.Items[0].Key, "Fn::"), n.Items[0]
	}
	s.tookDefault = false
	parameter := func(name string) string {
		if value, ok := s.defaults[name]; ok {
			s.tookDefault = true
			return value
		}
		return "{{" + name + "}}"
	}
	switch {
	case argument.Kind == yamltree.Null, function == "" && argument.Kind == yamltree.Scalar:
		return argument.Text
	case function == "Ref" && argument.Kind == yamltree.Scalar:
		return parameter(argument.Text)
	case function == "Sub" && argument.Kind == yamltree.Scalar && strings.Count(argument.Text, "${") <= maxParameters:
		return reference.ReplaceAllStringFunc(argument.Text, func(name string) string { return parameter(name[2 : len(name)-1]) })
	}
	return "{{" + function + " …}}"
}

// maxParameters keeps one value from growing without bound.
const maxParameters = 20

// warnOfLoneOverlay speaks up if EMR's classifications are all the configuration that there is.
func (l *loader) warnOfLoneOverlay(whole *scenario.Scenario) {
	isOwn := func(p scenario.Property) bool { return strings.HasPrefix(p.Name, capacityPrefix) }
	first := slices.IndexFunc(whole.Config, isOwn)
	if first >= 0 && len(l.overlays) > 0 && !slices.ContainsFunc(whole.Config, func(p scenario.Property) bool {
		return p.Name == capacityPrefix+"root.queues" && !slices.Contains(l.overlays, p.Source.File)
	}) {
		l.findings.Warnf(scenario.Source{File: l.overlays[0]}, "incomplete",
			"this is incomplete alone: EMR lays it over a capacity-scheduler.xml of its own, which has to be given first for the answer to be EMR's")
	}
}

// isYARNProperties knows a map of YARN's properties with nothing around it, or under the one key that Ambari's export has.
func isYARNProperties(root *yamltree.Node) bool {
	return root.Kind == yamltree.Map && slices.ContainsFunc(bareProperties(root).Items, func(p *yamltree.Node) bool { return strings.HasPrefix(p.Key, "yarn.") })
}

func bareProperties(root *yamltree.Node) *yamltree.Node {
	if inner := root.Get("properties"); inner != nil {
		return inner
	}
	return root
}

func (l *loader) parseYARNProperties(root *yamltree.Node) *scenario.Scenario {
	sc := &scenario.Scenario{}
	decode(bareProperties(root), &sc.Config, l.findings)
	return sc
}
