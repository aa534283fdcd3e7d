package generate

import (
	"fmt"
	"slices"
	"strings"
)

// withElement returns lines with the element in place of any other of its name.
func withElement(lines []string, name string, value any) []string {
	others := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.HasPrefix(line, "<"+name+">") })
	return append(others, fmt.Sprintf("<%s>%v</%s>", name, value, name))
}

// element gives a queue an element in the allocation file, unless the feature is switched off.
func (b *builder) element(q *queue, name string, value any) {
	assign(b, &q.elements, withElement(q.elements, name, value))
}

// global sets an element outside any queue, unless the feature is switched off.
func (b *builder) global(name string, value any) {
	assign(b, &b.topLevel, withElement(b.topLevel, name, value))
}

// allocationFile writes a tag on each line, which is what the shrinker cuts by.
func (b *builder) allocationFile() string {
	var lines []string
	if len(b.root.elements) > 0 {
		lines = b.root.lines()
	} else {
		for _, q := range b.root.children {
			lines = append(lines, q.lines()...)
		}
	}
	return strings.Join(enclose("allocations", "", slices.Concat(lines, b.topLevel)), "\n") + "\n"
}

func (q *queue) lines() []string {
	lines := slices.Clone(q.elements)
	for _, child := range q.children {
		lines = append(lines, child.lines()...)
	}
	return enclose(q.tag, fmt.Sprintf(" name=%q%s", q.name, q.attributes), lines)
}

func enclose(tag, attributes string, inner []string) []string {
	lines := []string{"<" + tag + attributes + ">"}
	for _, line := range inner {
		lines = append(lines, "  "+line)
	}
	return append(lines, "</"+tag+">")
}

// fixAllocations writes the file with which the FairScheduler starts. Later edits reach only reloads.
func (b *builder) fixAllocations() {
	if b.Scheduler == "fair" && b.Allocations == "" {
		b.Allocations = b.allocationFile()
	}
}
