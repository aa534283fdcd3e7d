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
func (d *draft) element(q *queue, name string, value any) {
	assign(d, &q.elements, withElement(q.elements, name, value))
}

// global is element for what stands outside any queue.
func (d *draft) global(name string, value any) {
	assign(d, &d.topLevel, withElement(d.topLevel, name, value))
}

// allocationFile writes a tag on each line, which is what the shrinker cuts by.
func (d *draft) allocationFile() string {
	var lines []string
	if len(d.root.elements) > 0 {
		lines = d.root.lines()
	} else {
		for _, q := range d.root.children {
			lines = append(lines, q.lines()...)
		}
	}
	return strings.Join(enclose("allocations", "", slices.Concat(lines, d.topLevel)), "\n") + "\n"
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

// fixAllocations settles the file with which the FairScheduler starts. Later edits reach only reloads.
func (d *draft) fixAllocations() {
	if d.Scheduler == "fair" && d.Allocations == "" {
		d.Allocations = d.allocationFile()
	}
}
