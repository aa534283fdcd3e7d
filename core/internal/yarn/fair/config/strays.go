package config

import (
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
	name := e.Name
	if newer, isAlias := olderNames[name]; isAlias {
		name = newer
	}
	r.override(last[name], e)
	last[name] = e
}

func (r *reader) override(earlier, later *xmltree.Element) {
	if earlier != nil {
		r.warn(earlier, "ignored-element", "this <%s> is overridden by the <%s> on line %d", earlier.Name, later.Name, later.Source.Line)
	}
}

func (r *reader) warnOfStray(e *xmltree.Element, parent string, known []string) {
	hint := ""
	if nearest := finding.Nearest(e.Name, known); slices.Contains(topElements, e.Name) && !slices.Contains(known, e.Name) {
		hint = "; it belongs directly in <allocations>"
	} else if slices.Contains(queueElements, e.Name) {
		hint = "; it belongs in a <queue>"
	} else if nearest != "" {
		hint = "; did you mean <" + nearest + ">?"
	}
	r.warn(e, "ignored-element", "Hadoop ignores <%.80s> inside <%s>%s", e.Name, parent, hint)
}

// warnOfExtras covers the text of an element that holds only others, and its attributes but for those known.
// With none known, any attribute passes, as the top element may name a schema.
func (r *reader) warnOfExtras(e *xmltree.Element, known ...string) {
	if props.Trim(e.Text) != "" {
		r.warn(e, "ignored-value", "Hadoop ignores the text directly inside this <%s>", e.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		if known == nil || slices.Contains(known, name) {
			continue
		}
		hint := ""
		if nearest := finding.Nearest(name, known); slices.Contains(queueElements, name) {
			hint = "; write it as an element, <" + name + ">"
		} else if nearest != "" {
			hint = "; did you mean " + nearest + "?"
		}
		r.warn(e, "ignored-value", "Hadoop ignores the attribute %.80s of this <%s>%s", name, e.Name, hint)
	}
}
