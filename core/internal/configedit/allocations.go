package configedit

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// SetElement returns the text of an allocation file with one value set. The owner is as in
// config.Document, and a nil file is an empty one. It fails for a queue that the file does not declare.
func SetElement(file *scenario.Allocations, owner, name, value string) (edited string, ok bool) {
	document := config.Open(file)
	text := document.XML()
	existing, found := document.Find(owner, name)
	if found {
		return withContent(text, existing, escapeXML(value)), true
	}
	added := fmt.Sprintf("<%s>%s</%[1]s>", name, escapeXML(value))
	parent, found := document.Find(owner, "")
	user, isUser := strings.CutPrefix(owner, config.UserOwner(""))
	if isUser && !found {
		added = fmt.Sprintf(`<user name="%s">%s</user>`, escapeXML(user), added)
		parent, found = document.Find("", "")
	}
	if !found {
		return "", false
	}
	// The new element goes first, and is indented like the element that was first.
	content := text[parent.ContentStart:parent.ContentEnd]
	indentation := content[:len(content)-len(strings.TrimLeft(content, " \t\n"))]
	return withContent(text, parent, indentation+added+content), true
}

// removeElement also removes the element's line, if nothing else is on it.
func removeElement(file *scenario.Allocations, owner, name string) string {
	document := config.Open(file)
	text := document.XML()
	element, found := document.Find(owner, name)
	if !found {
		return text
	}
	lines, _ := span{element.Start, element.End}.lines(text)
	return lines.replace(text, "")
}

// editAllocations sets an element, or removes it if the edit has no new value.
func editAllocations(file *scenario.Allocations, edit report.Edit) (edited string, ok bool) {
	if edit.To == "" {
		return removeElement(file, edit.Of, edit.Name), true
	}
	return SetElement(file, edit.Of, edit.Name, edit.To)
}

// withContent replaces what is between an element's tags. An element such as <a/> gets an end tag.
func withContent(text string, element config.Position, content string) string {
	if element.ContentStart == element.End {
		return span{element.End - len("/>"), element.End}.replace(text, ">"+content+"</"+element.Tag+">")
	}
	return span{element.ContentStart, element.ContentEnd}.replace(text, content)
}

func escapeXML(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // Writing to a Builder cannot fail.
	return out.String()
}
