package input

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/blank"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/internal/known"
)

// keyPath stands for all the values under one path of keys, in whichever entry of a list.
// A copy of a reply or a trace keeps the paths from which its reader has taken anything.
type keyPath struct {
	yamltree.Use
	keys map[string]*keyPath
}

// follow has the readers' use of a reply noted. It does nothing in a run.
func (l *loader) follow(n *yamltree.Node) *yamltree.Node {
	if l.redaction != nil && n != nil {
		l.redaction.asked.follow(n)
	}
	return n
}

func (p *keyPath) follow(n *yamltree.Node) {
	n.Use = &p.Use
	for _, item := range n.Items {
		inner := p
		if n.Kind == yamltree.Map {
			inner = p.at(item.Key)
		}
		inner.follow(item)
	}
}

func (p *keyPath) at(key string) *keyPath {
	if p.keys == nil {
		p.keys = map[string]*keyPath{}
	}
	if p.keys[key] == nil {
		p.keys[key] = &keyPath{}
	}
	return p.keys[key]
}

// taken returns the path under a key, or nil if nothing was taken there.
func (p *keyPath) taken(key string) *keyPath {
	if inner := p.keys[key]; inner != nil && inner.Taken {
		return inner
	}
	return nil
}

func (r *redaction) replyJSON() []byte {
	kept := blank.JSON(r.text, &jsonPart{redaction: r, path: r.asked, isTop: true})
	if r.omitted.kinds == nil {
		return r.text // only its spacing would change
	}
	return kept
}

// jsonPart implements blank.Keep for one path. With no path, only a null is written.
type jsonPart struct {
	*redaction
	path  *keyPath
	isTop bool
	// isProperties marks the list of properties in /conf, and property is the name that a value there belongs to.
	isProperties bool
	property     *string
}

func (p *jsonPart) Entry(key string, object []byte) blank.Keep {
	if p.tick(); p.path == nil {
		return nil
	}
	inner := &jsonPart{redaction: p.redaction, path: p.path.taken(key)}
	inner.isProperties = p.isTop && (key == "property" || key == "properties")
	if p.isProperties && key == "value" {
		inner.property = new(strings.TrimSpace(blank.Field(object, "name")) + strings.TrimSpace(blank.Field(object, "key")))
	}
	// A record's own keys stay, as a trace is recognised by them.
	if inner.path == nil {
		if p.omitted.add(aField, key); !p.isTop {
			return nil
		}
	}
	return inner
}

func (p *jsonPart) Scalar(written []byte) []byte {
	if p.path == nil {
		return []byte("null")
	}
	if p.property != nil {
		value := blank.Unquoted(written)
		if kept := p.valueOf(*p.property, value); kept != value {
			return []byte(blank.Quoted(kept))
		}
	}
	return written
}

func (r *redaction) replyXML() []byte {
	d := blank.OpenXML(r.text, r.reader, func(parent string) bool { return parent != "" })
	var visit func(e *blank.Element, path *keyPath)
	visit = func(e *blank.Element, path *keyPath) {
		d.MaskAttributes(e, "type")
		e.Children = slices.DeleteFunc(e.Children, func(child *blank.Element) bool {
			if path.taken(child.Name) != nil {
				return false
			}
			r.omitted.add(aField, child.Name)
			d.Drop(child)
			return true
		})
		if len(e.Children) > 0 {
			d.SetText(e, known.Mask)
		}
		for _, child := range e.Children {
			visit(child, path.taken(child.Name))
		}
	}
	for _, root := range d.Roots {
		visit(root, r.asked)
	}
	return r.finishXML(d)
}
