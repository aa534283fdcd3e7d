// Package vendors reads YARN's settings in the forms in which cluster managers show and export them.
package vendors

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/redact"
	"github.com/fairground-sim/fairground/core/internal/input/redact/blank"
	"github.com/fairground-sim/fairground/core/scenario"
)

var assignment = regexp.MustCompile(`^[\w./*@-]+[ \t]*=`)

// IsAmbariText recognises key=value text by its first line that is not a comment.
func IsAmbariText(file *format.File) bool { return isAssignments(file.Text) }

func isAssignments(text []byte) bool {
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && !isComment(string(line[:1])) {
			return assignment.Match(line) && bytes.Contains(text, []byte("yarn."))
		}
	}
	return false
}

func isComment(trimmed string) bool {
	return strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "!")
}

// ReadAmbariText reads one key=value from each line, as Ambari shows a capacity-scheduler.xml.
func ReadAmbariText(file *format.File) *scenario.Scenario {
	file.Copy.Keep(file.Text, copyAmbariText)
	sc, at := &scenario.Scenario{}, file.Source()
	for line := range strings.Lines(string(file.Text)) {
		at.Line++
		if at.Line%1024 == 0 {
			file.Pause()
		}
		key, value, found := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		name := strings.TrimSpace(key)
		value = trimValue(key, value)
		switch {
		case name == "" && !found || isComment(name):
		case !found || name == "" || strings.ContainsAny(name, " \t"):
			file.Findings.Errorf(at, "syntax", "this line is not of the form key=value, with one on each line")
		case !utf8.ValidString(line):
			file.Findings.Errorf(at, "syntax", "this line is not UTF-8; save the file as UTF-8")
		case value != "": // Like an empty <value>, an empty value sets nothing.
			sc.Config = append(sc.Config, scenario.Property{Name: name, Value: value, Source: at})
		}
		if file.Findings.Full() || len(sc.Config) > format.MaxEntries {
			break
		}
	}
	return sc
}

// trimValue keeps a space at the start of an ACL, which means that the ACL lists no users.
// It drops that space if the equals sign has one on each side.
func trimValue(key, value string) string {
	if strings.HasSuffix(key, " ") {
		value = strings.TrimPrefix(value, " ")
	}
	trimmed := strings.TrimSpace(value)
	if strings.Contains(key, ".acl") && strings.HasPrefix(value, " ") && trimmed != "*" && !strings.Contains(trimmed, " ") {
		return " " + trimmed
	}
	return trimmed
}

// noYARNComment is added to a copy that has lost every mention of YARN, so that it is still recognised.
const noYARNComment = "# No yarn.* property is set here.\n"

func copyAmbariText(c *redact.Copy) (kept []byte) {
	for line := range bytes.Lines(c.Text) {
		c.Step()
		key, value, _ := strings.Cut(strings.TrimSuffix(string(line), "\n"), "=")
		name := strings.TrimSpace(key)
		switch {
		case name == "" || string(line) == noYARNComment:
			kept = append(kept, line...)
			continue
		case isComment(name):
			c.OmitSome(redact.Comment, 1)
		case c.DropsProperty(name):
			c.Omit(redact.Setting, name)
		default:
			kept = append(kept, key+"="+c.PropertyValue(name, value)...)
		}
		kept = append(kept, blank.LineBreaks(line)...)
	}
	if !isAssignments(kept) {
		kept = append(kept, "\n"+noYARNComment...)
	}
	return kept
}
