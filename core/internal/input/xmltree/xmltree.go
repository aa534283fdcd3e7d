// Package xmltree reads XML into elements that know their lines.
package xmltree

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	maxDepth    = 200
	maxElements = 3_000_000
)

var errLimit = fmt.Errorf("its elements are nested too deeply or are too many; the limits are %d levels and %d elements",
	maxDepth, maxElements)

// Element is one XML element. Names lose their namespace prefix.
type Element struct {
	Name       string
	Attributes map[string]string
	Children   []*Element
	// Text joins the element's own character data, untrimmed.
	Text string
	// FirstText is the run of text or the CDATA section with which the element opens,
	// comments left out. It is all that a DOM's first child holds.
	FirstText string
	Source    scenario.Source
}

// Child returns the first child of a name, or nil.
func (e *Element) Child(name string) *Element {
	for _, child := range e.Children {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// Parse returns the root element, or nil after adding an error to findings.
// Start is the file and line at which the text begins.
func Parse(text io.Reader, start scenario.Source, findings *finding.List) *Element {
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = declaredCharset
	here := func() scenario.Source {
		line, _ := decoder.InputPos()
		return scenario.Source{File: start.File, Line: max(start.Line, 1) + line - 1}
	}
	root, err := readRoot(decoder, here)
	if err == nil {
		return root
	}
	if errors.Is(err, errLimit) {
		findings.Errorf(here(), "limit", "%v", err)
		return nil
	}
	cause := strings.TrimPrefix(err.Error(), "xml: ")
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	if ok {
		cause = syntax.Msg
	}
	// What follows an unescaped & or < may be the rest of a password, so the message does not quote it.
	if strings.HasPrefix(cause, "invalid character entity") {
		cause = "an & starts no entity that XML defines; write the sign itself as &amp;"
	} else if strings.HasPrefix(cause, "invalid XML name") || strings.HasSuffix(cause, "closed by </value>") {
		cause = "a tag is out of place; if the < is part of a value, write it as &lt;"
	}
	findings.Errorf(here(), "syntax", "this is not well-formed XML: %s", cause)
	return nil
}

func declaredCharset(label string, text io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") {
		return text, nil // The declaration could be read, so the text has been decoded already.
	}
	return charset.NewReaderLabel(label, text)
}

type openElement struct {
	*Element
	text []byte
	// first is the length of FirstText. While firstOpen is set, more text may be added to that.
	first     int
	firstOpen bool
}

func readRoot(decoder *xml.Decoder, here func() scenario.Source) (*Element, error) {
	document := &Element{}
	open, elements := []openElement{{Element: document}}, 0
	for {
		at := here()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		top := &open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			elements++
			if len(open) > maxDepth || elements > maxElements {
				return nil, errLimit
			}
			if len(open) == 1 && len(document.Children) > 0 {
				return nil, errors.New("<" + token.Name.Local + "> comes after the end of the root element")
			}
			element := newElement(token, at)
			top.Children = append(top.Children, element)
			open = append(open, openElement{Element: element, firstOpen: true})
		case xml.EndElement:
			top.Text, open = string(top.text), open[:len(open)-1]
			top.FirstText = top.Text[:top.first]
		case xml.Comment:
			top.firstOpen = top.first == len(top.text)
		case xml.CharData:
			if len(open) == 1 && strings.TrimSpace(string(token)) != "" {
				return nil, errors.New("there is text outside the root element")
			}
			top.text = append(top.text, token...)
			if top.firstOpen && len(top.Children) == 0 {
				top.first, top.firstOpen = len(top.text), false
			}
		}
	}
	if len(document.Children) == 0 {
		return nil, errors.New("it has no root element")
	}
	return document.Children[0], nil
}

func newElement(tag xml.StartElement, at scenario.Source) *Element {
	element := &Element{Name: tag.Name.Local, Source: at}
	if len(tag.Attr) > 0 {
		element.Attributes = make(map[string]string, len(tag.Attr))
	}
	for _, attribute := range tag.Attr {
		element.Attributes[attribute.Name.Local] = attribute.Value
	}
	return element
}
