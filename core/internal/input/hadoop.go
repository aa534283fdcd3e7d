package input

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/xmltree"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/scenario"
)

// parseConfiguration reads a Hadoop XML file of properties.
func (l *loader) parseConfiguration(in *input, root *xmltree.Element, text []byte) *scenario.Scenario {
	flaw := xmltree.FirstFlaw(text, scenario.Source{File: in.Name}, xmltree.Configuration, l.reader)
	isUTF16 := bytes.HasPrefix(in.Data, []byte("\xff\xfe")) || bytes.HasPrefix(in.Data, []byte("\xfe\xff"))
	if declared := xmltree.EncodingOf(text); declared != "" && strings.HasPrefix(declared, "utf-16") != isUTF16 {
		flaw = &xmltree.Flaw{Source: scenario.Source{File: in.Name, Line: 1}, Cause: "it is not saved in the encoding that its first line names"}
	}
	if flaw != nil {
		l.findings.Errorf(flaw.Source, RefusedXML, "Hadoop cannot parse this file: %s", flaw.Cause)
	}
	return &scenario.Scenario{Config: l.properties(root, nil)}
}

// RefusedXML is the code of a fault for which Hadoop's Configuration throws.
const RefusedXML = "refused-xml"

// properties appends those under an element of a Hadoop XML file. Like Hadoop,
// it finds a <property> at any depth.
func (l *loader) properties(e *xmltree.Element, config scenario.Config) scenario.Config {
	switch e.Name {
	case "property":
		if p, ok := l.property(e); ok {
			config = append(config, p)
		}
	case "include":
		return l.included(e, config)
	case "name", "value":
		l.findings.Warnf(e.Source, "ignored-element", "this <%s> is not inside a <property>, so Hadoop ignores it", e.Name)
	default:
		for _, child := range e.Children {
			config = l.properties(child, config)
		}
	}
	return config
}

// included follows an XInclude. A missing file is not asked for, so that a
// stranger's configuration cannot have anything read from the user's disk.
func (l *loader) included(e *xmltree.Element, config scenario.Config) scenario.Config {
	href := e.Attributes["href"]
	fallback := slices.IndexFunc(e.Children, func(child *xmltree.Element) bool { return child.Name == "fallback" })
	switch in, _ := l.find(href, e.Source); {
	case in == nil && fallback < 0:
		l.findings.Errorf(e.Source, "missing-file", "%s is included here, but is not among the files given", href)
		return config
	case in == nil:
		l.findings.Warnf(e.Source, "missing-file", "%s is not among the files given, so its fallback is used", href)
		return l.properties(e.Children[fallback], config)
	}
	whole := scenario.Scenario{Config: config}
	if in := l.include(href, e.Source); in != nil {
		l.overlay(&whole, in.content)
	}
	return whole.Config
}

func (l *loader) property(e *xmltree.Element) (scenario.Property, bool) {
	name, final := e.Attributes["name"], e.Attributes["final"]
	value, hasValue := e.Attributes["value"]
	hasValueElement := slices.ContainsFunc(e.Children, func(child *xmltree.Element) bool { return child.Name == "value" })
	for _, field := range e.Children {
		switch field.Name {
		case "name":
			name = cmp.Or(props.Trim(field.Text), name)
		case "value":
			// An empty <value> sets nothing, and so does not hide an earlier one.
			value, hasValue = cmp.Or(field.Text, value), hasValue || field.Text != ""
		case "final":
			final = field.Text
		case "description", "source", "tag":
		case "property":
			l.findings.Errorf(field.Source, "syntax", "this <property> is inside another; is a </property> out of place?")
		default:
			if !hasValueElement {
				l.findings.Warnf(field.Source, "ignored-element", "Hadoop ignores <%s>, and this property has no <value>", field.Name)
			}
		}
	}
	if name == "" {
		l.findings.Warnf(e.Source, "ignored-element", "this property has no <name>, so Hadoop ignores it")
		return scenario.Property{}, false
	}
	l.finals.note(placed{name, e.Source}, final == "true")
	return scenario.Property{Name: name, Value: value, Source: e.Source}, hasValue
}

// finals holds every property that was read from XML, and whether it is final.
type finals map[placed]bool

type placed struct {
	name string
	at   scenario.Source
}

func (f *finals) note(p placed, final bool) {
	if *f == nil {
		*f = finals{}
	}
	(*f)[p] = (*f)[p] || final
}

// enforce drops what XML sets after a final value. A scenario's config still
// overrides one, as it stands for an edit to the file.
func (f finals) enforce(config scenario.Config, findings *finding.List) scenario.Config {
	fixed := map[string]scenario.Property{}
	return slices.DeleteFunc(config, func(p scenario.Property) bool {
		final, fromXML := f[placed{p.Name, p.Source}]
		if first, isFixed := fixed[p.Name]; isFixed && fromXML {
			if first.Value != p.Value {
				findings.Warnf(p.Source, "final-property", "%s is final at %s:%d, so Hadoop ignores this value", p.Name, first.Source.File, first.Source.Line)
			}
			return true
		}
		if final {
			fixed[p.Name] = p
		}
		return false
	})
}

// isProfiles recognises resource-profiles.json, in which each key names a size.
func isProfiles(root *yamltree.Node) bool {
	return root.Kind == yamltree.Map && len(root.Items) > 0 &&
		!slices.ContainsFunc(root.Items, func(profile *yamltree.Node) bool { return profile.Kind != yamltree.Map }) &&
		slices.ContainsFunc(root.Items, func(profile *yamltree.Node) bool { return profile.Get("memory-mb") != nil })
}

func (l *loader) parseProfiles(root *yamltree.Node) *scenario.Scenario {
	sc := &scenario.Scenario{}
	decode(root, &sc.Profiles, l.findings)
	for _, profile := range root.Items {
		if profile.Key == "minimum" || profile.Key == "maximum" {
			l.findings.Errorf(profile.Source, "bad-value", "YARN keeps the profile name %q for itself", profile.Key)
		}
	}
	return sc
}
