package config

import "strings"

// Without returns the text less one element, and less its line if it has that to itself.
func (d *Document) Without(owner, name string) string {
	p, found := d.places[[2]string{owner, name}]
	if !found {
		return d.text
	}
	before, after := d.text[:strings.LastIndexByte(d.text[:p.from], '<')], d.text[p.to:]
	if !strings.HasSuffix(d.text[:p.from], "/>") {
		_, after, _ = strings.Cut(after, ">")
	}
	if above, isFirst := strings.CutSuffix(strings.TrimRight(before, " \t"), "\n"); isFirst && strings.HasPrefix(after, "\n") {
		before = above
	}
	return before + after
}
