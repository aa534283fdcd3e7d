package config

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Document is the text of an allocation file, indexed so that a value can be cited with its line.
// The owner of a value is a queue's path, the UserOwner of a user, or "" for the file itself.
type Document struct {
	text  string
	start scenario.Source
	// elements keeps the last element for each key, as that is the one that Hadoop uses.
	elements map[elementKey]located
}

// elementKey has an empty name for the owner's own element, such as a <queue>.
type elementKey struct{ owner, name string }

// Position says where an element is in a Document's XML, in bytes.
// The content of an element such as <a/> is empty, and lies at its End.
type Position struct {
	Tag                      string
	Start, End               int
	ContentStart, ContentEnd int
}

type located struct {
	Position
	key   elementKey
	value string
	line  int
}

// UserOwner is the owner of a user's settings.
func UserOwner(name string) string { return "user " + name }

// Open indexes a file that Read accepts. Nil stands for an empty file.
func Open(file *scenario.Allocations) *Document {
	d := &Document{text: "<allocations>\n</allocations>\n", elements: map[elementKey]located{}}
	if file != nil {
		d.text, d.start = asUTF8(file.XML), file.Source
	}
	decoder := xml.NewDecoder(strings.NewReader(d.text))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	var open []located
	for {
		line, _ := decoder.InputPos()
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return d
		}
		after, top := int(decoder.InputOffset()), len(open)-1
		switch token := token.(type) {
		case xml.StartElement:
			element := located{Position: Position{Tag: token.Name.Local, Start: before, ContentStart: after}, line: line}
			if top >= 0 {
				element.key = keyOf(token, open[top].key)
			}
			open = append(open, element)
		case xml.CharData:
			if top >= 0 && open[top].key.name != "" {
				open[top].value += string(token)
			}
		case xml.EndElement:
			element := open[top]
			element.ContentEnd, element.End = before, after
			d.elements[element.key] = element
			open = open[:top]
		}
	}
}

// asUTF8 writes the bytes of a Latin-1 file as character references, which mean the same in any encoding.
func asUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < utf8.RuneSelf {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "&#%d;", b)
		}
	}
	return out.String()
}

func keyOf(tag xml.StartElement, parent elementKey) elementKey {
	name := ""
	for _, attribute := range tag.Attr {
		if attribute.Name.Local == "name" {
			name = strings.TrimSpace(attribute.Value)
		}
	}
	kind := tag.Name.Local
	isQueue := kind == "queue" || kind == "pool"
	switch {
	case parent.name != "":
		return elementKey{parent.owner, parent.name + "/" + kind}
	case isQueue && parent.owner == "":
		return elementKey{owner: Rooted(name)}
	case isQueue:
		return elementKey{owner: parent.owner + "." + name}
	case kind == "user" && parent.owner == "":
		return elementKey{owner: UserOwner(name)}
	default:
		return elementKey{parent.owner, kind}
	}
}

// Setting returns an element's value, and whether the file has it. If not, the value is fallback.
func (d *Document) Setting(owner, name, fallback string) (report.Setting, bool) {
	setting := report.Setting{Name: name, Of: owner, Value: fallback}
	element, found := d.elements[elementKey{owner, name}]
	if found {
		setting.Value = props.Trim(element.value)
		setting.File, setting.Line = d.start.File, max(d.start.Line, 1)+element.line-1
	}
	return setting, found
}

// Text returns an element's value with the spaces around it, which have a meaning in an ACL.
func (d *Document) Text(owner, name string) string { return d.elements[elementKey{owner, name}].value }

// XML returns the text that a Position refers to.
func (d *Document) XML() string { return d.text }

// Find returns the position of an element. An empty name asks for the owner's own element.
func (d *Document) Find(owner, name string) (Position, bool) {
	element, found := d.elements[elementKey{owner, name}]
	return element.Position, found
}
