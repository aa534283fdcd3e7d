package input

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/fairground-sim/fairground/core/scenario"
)

var assignment = regexp.MustCompile(`^[\w./*@-]+[ \t]*=`)

// isAssignments knows Ambari's text by its first line that is no comment.
func isAssignments(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' && line[0] != '!' {
			return assignment.Match(line) && bytes.Contains(text, []byte("yarn."))
		}
	}
	return false
}

// parseAssignments reads one key=value from each line, as Ambari shows a capacity-scheduler.xml.
func (l *loader) parseAssignments(name string, text []byte) *scenario.Scenario {
	l.keepBy(text, (*redaction).assignments)
	sc, at := &scenario.Scenario{}, scenario.Source{File: name}
	for line := range strings.Lines(string(text)) {
		if at.Line++; at.Line%1024 == 0 && l.Pause != nil {
			l.Pause()
		}
		key, value, found := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		switch trimmed := strings.TrimSpace(key); {
		case trimmed == "" && !found || strings.IndexAny(trimmed, "#!") == 0:
		case !found || trimmed == "" || strings.ContainsAny(trimmed, " \t"):
			l.findings.Errorf(at, "syntax", "this line is not of the form key=value, with one on each line")
		case !utf8.ValidString(line):
			l.findings.Errorf(at, "syntax", "this line is not UTF-8; save the file as that")
		default:
			// Like an empty <value>, an empty one sets nothing.
			if value = assigned(key, value); value != "" {
				sc.Config = append(sc.Config, scenario.Property{Name: trimmed, Value: value, Source: at})
			}
		}
		if l.findings.Full() || len(sc.Config) > maxEntries {
			break
		}
	}
	return sc
}

// assigned trims a value. An ACL keeps a space at its start, which says that it
// lists no users, unless that space only mirrors one before the equals sign.
func assigned(key, value string) string {
	if strings.HasSuffix(key, " ") {
		value = strings.TrimPrefix(value, " ")
	}
	trimmed := strings.TrimSpace(value)
	if strings.Contains(key, ".acl") && strings.HasPrefix(value, " ") && trimmed != "*" && !strings.Contains(trimmed, " ") {
		return " " + trimmed
	}
	return trimmed
}
