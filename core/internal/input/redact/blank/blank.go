// Package blank removes parts of XML, YAML and JSON. Everything else stays on the line where it was.
package blank

import (
	"bytes"
	"cmp"
	"slices"
)

// edit puts a text in place of a span. The line breaks of the span follow, and then the tail.
type edit struct {
	start, end int
	text, tail string
}

// apply makes the edits. One that lies within another is skipped.
func apply(text []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	out, done := make([]byte, 0, len(text)), 0
	for _, e := range edits {
		if e.start < done {
			continue
		}
		out = append(out, text[done:e.start]...)
		if e.text == "" && (e.end == len(text) || text[e.end] == '\n') {
			out = bytes.TrimRight(out, " \t")
		}
		out = append(out, e.text...)
		out = append(out, LineBreaks(text[e.start:e.end])...)
		out = append(out, e.tail...)
		done = e.end
	}
	return append(out, text[done:]...)
}

// LineBreaks returns only the line breaks of a text.
func LineBreaks(text []byte) []byte {
	return bytes.Repeat([]byte("\n"), bytes.Count(text, []byte("\n")))
}
