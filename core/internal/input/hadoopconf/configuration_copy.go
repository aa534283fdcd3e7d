package hadoopconf

import (
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/redact"
	"github.com/fairground-sim/fairground/core/internal/input/redact/blank"
	"github.com/fairground-sim/fairground/core/internal/input/xmltree"
	"github.com/fairground-sim/fairground/core/internal/known"
)

// copyConfiguration keeps the properties that are read, without their descriptions.
func copyConfiguration(c *redact.Copy, root *xmltree.Element) []byte {
	// A comment within a name or a value may hold a line break, which must not become part of that text.
	keepsComments := func(parent string) bool { return parent == "name" || parent == "value" || parent == "final" }
	document := blank.OpenXML(c.Text, c.Open, keepsComments)
	if len(document.Roots) != 1 {
		return nil
	}
	copyElement(c, document, document.Roots[0], root)
	return c.FinishXML(document)
}

// copyElement takes an element both as it is written and as it was read.
func copyElement(c *redact.Copy, document *blank.XML, written *blank.Element, e *xmltree.Element) {
	if e.Name == "property" {
		copyProperty(c, document, written, e)
		return
	}
	document.SetText(written, known.Mask)
	if written.HasText && strings.TrimSpace(e.Text) != known.Mask {
		c.Omit(redact.Field, e.Name)
	}
	document.MaskAttributes(written, "href", "parse")
	for i, child := range written.Children {
		copyElement(c, document, child, e.Children[i])
	}
}

func copyProperty(c *redact.Copy, document *blank.XML, written *blank.Element, e *xmltree.Element) {
	// A property that causes a finding stays, so that the copy causes it too.
	var findings finding.List
	name := readProperty(e, &findings).Name
	if c.DropsProperty(name) && len(findings.All()) == 0 {
		c.Omit(redact.Setting, name)
		document.Drop(written)
		return
	}
	document.SetText(written, "")
	document.SetAttributes(written, func(attribute, value string) string {
		switch attribute {
		case "name", "final":
			return value
		case "value":
			return c.PropertyValue(name, value)
		}
		return known.Mask
	})
	for i, field := range written.Children {
		switch field.Name {
		case "description":
			c.OmitSome("description", 1)
			document.Drop(field)
		case "source", "tag":
			c.Omit(redact.Field, field.Name)
			document.Drop(field)
		case "name", "final", "value":
			text := e.Children[i].Text
			if field.Name == "value" && c.PropertyValue(name, text) != text {
				document.SetText(field, c.PropertyValue(name, text))
			}
			document.MaskAttributes(field)
			for _, inner := range field.Children {
				document.MaskAll(inner)
			}
		default:
			c.Omit(redact.Field, field.Name)
			document.MaskAll(field)
		}
	}
}
