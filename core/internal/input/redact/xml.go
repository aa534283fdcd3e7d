package redact

import (
	"reflect"

	"github.com/fairground-sim/fairground/core/internal/input/redact/blank"
	"github.com/fairground-sim/fairground/core/internal/input/xmltree"
	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/scenario"
)

// FinishXML returns a document from which parts have been removed, and counts its comments as left out.
func (c *Copy) FinishXML(document *blank.XML) []byte {
	c.OmitSome(Comment, document.Comments)
	c.OmitSome("other part", document.Others)
	return document.Bytes()
}

// KeepAllocations keeps what the FairScheduler reads of an allocation file.
func (c *Copy) KeepAllocations(text []byte) {
	c.Keep(text, func(c *Copy) []byte { return c.allocations(c.Text, 1) })
}

// allocations leaves each comment as an empty one, because a comment can change how Hadoop reads the file.
func (c *Copy) allocations(text []byte, firstLine int) []byte {
	document := blank.OpenXML(text, c.Open, func(string) bool { return true })
	var visit func(elements []*blank.Element)
	visit = func(elements []*blank.Element) {
		for _, e := range elements {
			readsText, attributes := c.InAllocations(e.Name)
			if !readsText && e.HasText {
				c.Omit(Field, e.Name)
				document.SetText(e, known.Mask)
			}
			document.MaskAttributes(e, attributes...)
			visit(e.Children)
		}
	}
	visit(document.Roots)
	kept := c.FinishXML(document)

	start := scenario.Source{File: c.Original.Name, Line: firstLine}
	firstFlaw := func(text []byte) *xmltree.Flaw {
		return xmltree.FirstFlaw(text, start, xmltree.AllocationFileLoader, c.Open)
	}
	flaw := firstFlaw(text)
	if flaw != nil && !document.IsBroken && !reflect.DeepEqual(flaw, firstFlaw(kept)) {
		// The flaw is in a part that was removed, so the copy would pass although Hadoop refuses the file.
		flaw.Report(c.Findings)
		return nil
	}
	return kept
}
