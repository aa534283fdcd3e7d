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

// Document is an allocation file as text, for citing a value and for changing
// one with all else left as it is. A value's owner is a queue's path, UserOwner
// of a user, or nothing for the file itself.
type Document struct {
	text  string
	start scenario.Source
	// places has the last element of each owner and name. An owner's own element has no name.
	places map[[2]string]place
}

// place is an element's content. For <a/> it is empty, and lies after the tag.
type place struct {
	tag, value string
	from, to   int
	line       int
}

// UserOwner is the owner of a user's settings.
func UserOwner(name string) string { return "user " + name }

// Open indexes a file that Read accepts. Nil stands for an empty one.
func Open(file *scenario.Allocations) *Document {
	d := &Document{text: "<allocations>\n</allocations>\n", places: map[[2]string]place{}}
	if file != nil {
		d.text, d.start = asUTF8(file.XML), file.Source
	}
	decoder := xml.NewDecoder(strings.NewReader(d.text))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	type open struct {
		place
		key [2]string
	}
	var stack []open
	for {
		line, _ := decoder.InputPos()
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return d
		}
		top := len(stack) - 1
		switch token := token.(type) {
		case xml.StartElement:
			var key [2]string
			if top >= 0 {
				key = keyOf(token, stack[top].key)
			}
			stack = append(stack, open{place{tag: token.Name.Local, from: int(decoder.InputOffset()), line: line}, key})
		case xml.CharData:
			if top >= 0 && stack[top].key[1] != "" {
				stack[top].value += string(token)
			}
		case xml.EndElement:
			stack[top].to = before
			d.places[stack[top].key], stack = stack[top].place, stack[:top]
		}
	}
}

// asUTF8 spells the bytes of a Latin-1 file as character references, which mean the same under any declaration.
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

func keyOf(tag xml.StartElement, parent [2]string) [2]string {
	name := ""
	for _, attribute := range tag.Attr {
		if attribute.Name.Local == "name" {
			name = strings.TrimSpace(attribute.Value)
		}
	}
	switch kind := tag.Name.Local; {
	case parent[1] != "":
		return [2]string{parent[0], parent[1] + "/" + kind}
	case (kind == "queue" || kind == "pool") && parent[0] == "":
		return [2]string{Rooted(name)}
	case kind == "queue" || kind == "pool":
		return [2]string{parent[0] + "." + name}
	case kind == "user" && parent[0] == "":
		return [2]string{UserOwner(name)}
	default:
		return [2]string{parent[0], kind}
	}
}

// Setting returns an element's value, and whether the file has it. If not, the value is fallback.
func (d *Document) Setting(owner, name, fallback string) (report.Setting, bool) {
	setting := report.Setting{Name: name, Of: owner, Value: fallback}
	p, found := d.places[[2]string{owner, name}]
	if found {
		setting.Value, setting.File, setting.Line = props.Trim(p.value), d.start.File, max(d.start.Line, 1)+p.line-1
	}
	return setting, found
}

// Text is an element's value with the space around it, which counts in an ACL.
func (d *Document) Text(owner, name string) string { return d.places[[2]string{owner, name}].value }

// With returns the text with one value set. It fails for a queue that the file does not declare.
func (d *Document) With(owner, name, value string) (text string, ok bool) {
	escaped := escape(value)
	if p, found := d.places[[2]string{owner, name}]; found {
		return d.text[:p.from] + escaped + d.text[p.to:], true
	}
	element := fmt.Sprintf("<%s>%s</%[1]s>", name, escaped)
	p, found := d.places[[2]string{owner}]
	if user, isUser := strings.CutPrefix(owner, UserOwner("")); isUser && !found {
		element = fmt.Sprintf(`<user name="%s">%s</user>`, escape(user), element)
		p, found = d.places[[2]string{}]
	}
	if !found {
		return "", false
	} else if head, isEmpty := strings.CutSuffix(d.text[:p.from], "/>"); isEmpty {
		return head + ">" + element + "</" + p.tag + ">" + d.text[p.to:], true
	}
	// The new element goes first, indented as what was first.
	content := d.text[p.from:p.to]
	return d.text[:p.from] + content[:len(content)-len(strings.TrimLeft(content, " \t\n"))] + element + d.text[p.from:], true
}

func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder cannot fail
	return out.String()
}
