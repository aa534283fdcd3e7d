package input

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/blank"
	"github.com/fairground-sim/fairground/core/internal/input/xmltree"
	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/scenario"
)

// The kinds of thing that a copy can lack.
const (
	aSetting     = "setting"
	aField       = "field"
	aComment     = "comment"
	aDescription = "description"
)

// keepXML says what to keep of an XML file, by its root element.
func (l *loader) keepXML(text []byte, root *xmltree.Element) {
	if l.redaction == nil || root == nil {
		return
	}
	switch root.Name {
	case "configuration", "property":
		l.redaction.lenient = true
		l.keepBy(text, func(r *redaction) []byte { return r.hadoopXML(root) })
	case "allocations":
		l.keepBy(text, func(r *redaction) []byte { return r.allocations(r.text, 1) })
	default:
		l.keepBy(text, (*redaction).replyXML)
	}
}

func (r *redaction) finishXML(d *blank.XML) []byte {
	r.omitted.count(aComment, d.Comments)
	r.omitted.count("other part", d.Others)
	return d.Bytes()
}

// drops reports whether a property can go altogether, and not only its value. The name
// of a file's first stays, as some messages depend on whether a file sets anything.
func (r *redaction) drops(name string) bool {
	config := r.in.content.Config
	return !r.filter.Keeps(name) && !known.IsNotable(name) && len(config) > 0 && config[0].Name != name
}

// valueOf returns what stays of a property's value.
func (r *redaction) valueOf(name, value string) string {
	kept := r.filter.Text(name, value)
	if kept != value && kept != strings.TrimSpace(value) {
		r.omitted.add(aSetting, name)
		return kept
	}
	return value
}

func (r *redaction) hadoopXML(root *xmltree.Element) []byte {
	// A comment within a name or a value may hold a line break, which must not become part of that.
	d := blank.OpenXML(r.text, r.reader, func(parent string) bool { return slices.Contains([]string{"name", "value", "final"}, parent) })
	if len(d.Roots) != 1 {
		return nil
	}
	r.hadoopElement(d, d.Roots[0], root)
	return r.finishXML(d)
}

// hadoopElement takes an element both as it is written and as it has been read.
func (r *redaction) hadoopElement(d *blank.XML, written *blank.Element, e *xmltree.Element) {
	if e.Name == "property" {
		r.hadoopProperty(d, written, e)
		return
	}
	if d.SetText(written, known.Mask); written.HasText && strings.TrimSpace(e.Text) != known.Mask {
		r.omitted.add(aField, e.Name)
	}
	d.MaskAttributes(written, "href", "parse")
	for i, child := range written.Children {
		r.hadoopElement(d, child, e.Children[i])
	}
}

func (r *redaction) hadoopProperty(d *blank.XML, written *blank.Element, e *xmltree.Element) {
	trial := &loader{findings: &finding.List{}}
	p, _ := trial.property(e)
	if r.drops(p.Name) && len(trial.findings.All()) == 0 {
		r.omitted.add(aSetting, p.Name)
		d.Drop(written)
		return
	}
	d.SetText(written, "")
	d.SetAttributes(written, func(name, value string) string {
		switch name {
		case "name", "final":
			return value
		case "value":
			return r.valueOf(p.Name, value)
		}
		return known.Mask
	})
	for i, field := range written.Children {
		switch field.Name {
		case "description":
			r.omitted.count(aDescription, 1)
			d.Drop(field)
		case "source", "tag":
			r.omitted.add(aField, field.Name)
			d.Drop(field)
		case "name", "final", "value":
			text := e.Children[i].Text
			if field.Name == "value" && r.valueOf(p.Name, text) != text {
				d.SetText(field, r.valueOf(p.Name, text))
			}
			d.MaskAttributes(field)
			for _, inner := range field.Children {
				d.MaskAll(inner)
			}
		default:
			r.omitted.add(aField, field.Name)
			d.MaskAll(field)
		}
	}
}

// allocations copies an allocation file. Comments stay as empty ones, as they can change how Hadoop reads it.
func (r *redaction) allocations(text []byte, line int) []byte {
	d := blank.OpenXML(text, r.reader, func(string) bool { return true })
	var visit func(elements []*blank.Element)
	visit = func(elements []*blank.Element) {
		for _, e := range elements {
			readsText, attributes := r.InAllocations(e.Name)
			if !readsText && e.HasText {
				r.omitted.add(aField, e.Name)
				d.SetText(e, known.Mask)
			}
			d.MaskAttributes(e, attributes...)
			visit(e.Children)
		}
	}
	visit(d.Roots)
	firstFlaw := func(text []byte) *xmltree.Flaw {
		return xmltree.FirstFlaw(text, scenario.Source{File: r.in.Name, Line: line}, xmltree.AllocationFileLoader, r.reader)
	}
	kept := r.finishXML(d)
	if flaw := firstFlaw(text); flaw != nil && !d.IsBroken && !reflect.DeepEqual(flaw, firstFlaw(kept)) {
		// The fault is in a part that goes, so the copy would pass where Hadoop refuses the file.
		r.findings.Errorf(flaw.Source, RefusedXML, "Hadoop cannot parse this file: %s", flaw.Cause)
		return nil
	}
	return kept
}

// assignments copies Ambari's text, in which every line is known to be right.
func (r *redaction) assignments() (kept []byte) {
	for line := range bytes.Lines(r.text) {
		r.tick()
		key, value, _ := strings.Cut(strings.TrimSuffix(string(line), "\n"), "=")
		switch name := strings.TrimSpace(key); {
		case name == "" || string(line) == assignmentsSign:
			kept = append(kept, line...)
			continue
		case name[0] == '#' || name[0] == '!':
			r.omitted.count(aComment, 1)
		case r.drops(name):
			r.omitted.add(aSetting, name)
		default:
			kept = append(kept, key+"="+r.valueOf(name, value)...)
		}
		kept = append(kept, blank.Breaks(line)...)
	}
	if !isAssignments(kept) {
		kept = append(kept, "\n"+assignmentsSign...)
	}
	return kept
}

// assignmentsSign lets a copy be recognised that has lost every mention of YARN.
const assignmentsSign = "# No yarn.* property is set here.\n"
