package redact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/textfmt"
)

// The usual kinds of thing that a copy leaves out. Any other noun will do too.
const (
	Setting = "setting"
	Field   = "field"
	Comment = "comment"
)

// Omitted counts and names what a copy leaves out, so that the user can be told.
type Omitted struct {
	// kinds is in the order in which they were first left out.
	kinds  []string
	names  map[string][]string
	seen   map[[2]string]bool
	counts map[string]int
}

// OmitSome notes n things that have no names.
func (o *Omitted) OmitSome(kind string, n int) {
	if o.counts == nil {
		o.counts = map[string]int{}
		o.names = map[string][]string{}
		o.seen = map[[2]string]bool{}
	}
	if o.counts[kind] == 0 && n > 0 {
		o.kinds = append(o.kinds, kind)
	}
	o.counts[kind] += n
}

// Omit notes a thing that has a name. Each name counts once.
func (o *Omitted) Omit(kind, name string) {
	const shown, longest = 5, 80
	if o.seen[[2]string{kind, name}] {
		return
	}
	o.OmitSome(kind, 1)
	o.seen[[2]string{kind, name}] = true
	if len(o.names[kind]) < shown && len(name) <= longest && name != "" {
		o.names[kind] = append(o.names[kind], strings.ToValidUTF8(name, ""))
	}
}

// HasOmitted reports whether anything of a kind has been left out.
func (o *Omitted) HasOmitted(kind string) bool { return o.counts[kind] > 0 }

// Summary is empty if nothing has been left out.
func (o *Omitted) Summary() string {
	var parts []string
	for _, kind := range o.kinds {
		part, names := textfmt.Count(o.counts[kind], kind), o.names[kind]
		more := o.counts[kind] - len(names)
		if more > 0 && names != nil {
			names = append(slices.Clone(names), fmt.Sprint(more, " more"))
		}
		if names != nil {
			part += " (" + strings.Join(names, ", ") + ")"
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return ""
	}
	return "left out what Fairground does not read: " + textfmt.List(parts)
}
