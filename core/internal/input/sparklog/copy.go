package sparklog

import (
	"bytes"
	"io"
	"maps"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// opening is an event that says nothing. A log is recognised by its first line.
const opening = `{"Event":"SparkListenerLogStart"}`

// Copy writes a log again with only what is read of it, each event on the line that it had.
// The fields are those of event, and the properties those that configure looks up.
type Copy struct {
	out io.Writer
	// lines counts the line breaks that have been written.
	lines      int
	onProperty func(name string)
	onEvent    func()
}

// NewCopy writes to out, which must not fail. It tells of each property that it leaves out, and each event that it cuts.
func NewCopy(out io.Writer, onProperty func(name string), onEvent func()) *Copy {
	return &Copy{out: out, lines: -1, onProperty: onProperty, onEvent: onEvent}
}

// Skip stands for a file that is not read.
func (c *Copy) Skip() {
	if c != nil {
		c.write([]byte(opening), 1)
	}
}

func (c *Copy) write(text []byte, line int) {
	if c.lines < 0 && line > 1 {
		c.Skip()
	}
	c.lines = max(c.lines, 0)
	_, _ = c.out.Write(append(bytes.Repeat([]byte("\n"), line-1-c.lines), text...))
	c.lines = line - 1
}

// passOver leaves out an event of a kind that is not read.
func (c *Copy) passOver(start []byte, line int) {
	if c == nil {
		return
	}
	if line == 1 {
		c.Skip()
	}
	if string(bytes.TrimSpace(start)) != opening {
		c.onEvent()
	}
}

// cutShort stands for a last event that is not whole.
func (c *Copy) cutShort(line int) {
	if c != nil {
		c.write([]byte(`{"Event":`), line)
	}
}

func (c *Copy) add(e event, written []byte, line int) {
	if c == nil {
		return
	}
	e.Properties = c.readOf(e.Properties)
	if e.AppID != "" {
		e.AppName = "" // it stands in for a missing id, and may be the text of a query
	}
	text, _ := json.Marshal(e) // its types cannot fail
	if isPassedOver(text) {
		// It was read because it is not written as usual, and its times have counted.
		text = append([]byte(" "), text...)
	}
	if !bytes.Equal(bytes.TrimSpace(text), bytes.TrimSpace(written)) {
		c.onEvent()
	}
	c.write(text, line)
}

func (c *Copy) readOf(properties map[string]string) map[string]string {
	if len(properties) == 0 {
		return nil
	}
	trial := &Log{findings: &finding.List{}, properties: properties, asked: map[string]bool{}}
	trial.configure(&scenario.App{})
	read := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if trial.asked[name] {
			read[name] = properties[name]
		} else {
			c.onProperty(name)
		}
	}
	return read
}
