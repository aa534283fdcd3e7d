package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/xmltree"
	"github.com/fairground-sim/fairground/core/internal/props"
)

// olderNames maps each alias to the element that it stands for.
var olderNames = map[string]string{"schedulingMode": "schedulingPolicy", "defaultQueueSchedulingMode": "defaultQueueSchedulingPolicy"}

// noteLast records an element, and warns if that overrides an earlier one.
func (r *reader) noteLast(last map[string]*xmltree.Element, e *xmltree.Element) {
	name := cmp.Or(olderNames[e.Name], e.Name)
	r.warnOfOverride(last[name], e)
	last[name] = e
}

func (r *reader) warnOfOverride(earlier, later *xmltree.Element) {
	if earlier != nil {
		r.warn(earlier, "ignored-element", "this <%s> is overridden by the <%s> on line %d",
			earlier.Name, later.Name, later.Source.Line)
	}
}

// warnOfUnknownElement warns of an element that Hadoop does not read inside its parent. Known lists those that it does read.
func (r *reader) warnOfUnknownElement(e *xmltree.Element, parent string, known []string) {
	hint := ""
	nearest := finding.Nearest(e.Name, known)
	if slices.Contains(topElements, e.Name) && !slices.Contains(known, e.Name) {
		hint = "; it belongs directly in <allocations>"
	} else if slices.Contains(queueElements, e.Name) {
		hint = "; it belongs in a <queue>"
	} else if nearest != "" {
		hint = "; did you mean <" + nearest + ">?"
	}
	r.warn(e, "ignored-element", "Hadoop ignores <%.80s> inside <%s>%s", e.Name, parent, hint)
}

// warnOfTextAndAttributes warns of text inside an element that should hold only other elements, and of unknown attributes.
// If known is empty, any attribute is allowed, as the top element may name a schema.
func (r *reader) warnOfTextAndAttributes(e *xmltree.Element, known ...string) {
	if props.Trim(e.Text) != "" {
		r.warn(e, "ignored-value", "Hadoop ignores the text directly inside this <%s>", e.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		if known == nil || slices.Contains(known, name) {
			continue
		}
		hint := ""
		nearest := finding.Nearest(name, known)
		if slices.Contains(queueElements, name) {
			hint = "; write it as an element, <" + name + ">"
		} else if nearest != "" {
			hint = "; did you mean " + nearest + "?"
		}
		r.warn(e, "ignored-value", "Hadoop ignores the attribute %.80s of this <%s>%s", name, e.Name, hint)
	}
}
