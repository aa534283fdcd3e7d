package input

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

const renderIt = "give the file that it renders to"

var (
	// statement is ERB's, or Jinja's, Helm's or Mustache's control of what is written at all.
	statement = regexp.MustCompile(`<%.*|\{%.*|(?m:^[ \t]*\{\{.*)`)
	// placeholder stands for a value. A name with a dot may be one of Java's system properties, which Hadoop fills in.
	placeholder = regexp.MustCompile(`\{\{.*?\}\}|<%.*?%>|\$\{[A-Za-z_]\w*\}`)
	// opener is all that a message quotes of a statement, as the rest of its line may hold a secret.
	opener = regexp.MustCompile(`<%|\{%|\{\{|\$\{\w*\}`)
	aside  = regexp.MustCompile(`(?s)<!--.*?-->|<description>.*?</description>`)
)

// isTemplate reports a file that cannot be read until it has been rendered.
func (l *loader) isTemplate(in *input, text []byte) bool {
	if !slices.ContainsFunc([]string{"<%", "{%", "{{", "${"}, func(mark string) bool { return bytes.Contains(text, []byte(mark)) }) {
		return false
	}
	var found []int
	switch isAllocations := bytes.Contains(text, []byte("</allocations>")); {
	case isAssignments(text):
		found = statement.FindIndex(text)
	case bytes.HasSuffix(bytes.TrimSpace(text), []byte(">")) || bytes.Contains(text, []byte("</configuration>")):
		text = aside.ReplaceAllFunc(text, func(skipped []byte) []byte { return bytes.Repeat([]byte("\n"), bytes.Count(skipped, []byte("\n"))) })
		if found = statement.FindIndex(text); found == nil && isAllocations {
			found = placeholder.FindIndex(text)
		}
	case len(text) <= MaxYAMLBytes && !isReply(bytes.TrimSpace(text)):
		// YAML may hold any of the marks as text, so they count only if it does not parse.
		if found = statement.FindIndex(text); found == nil {
			found = regexp.MustCompile(`[^"']\{\{.*`).FindIndex(text)
		}
		if found != nil && yamltree.Parse(l.reader(text), in.Name, func(*yamltree.Node) bool { return true }, &finding.List{}) != nil {
			found = nil
		}
	}
	if found != nil {
		at := scenario.Source{File: in.Name, Line: 1 + bytes.Count(text[:found[1]], []byte("\n"))}
		l.findings.Errorf(at, "template", "this is an unrendered template, as %s shows; %s", quoted(opener.FindString(string(text[found[0]:found[1]]))), renderIt)
	}
	return found != nil
}

func bearsOnScheduling(name string) bool {
	starts := []string{"yarn.scheduler.", "yarn.resource-types", "yarn.resourcemanager.scheduler.class", "yarn.resourcemanager.scheduler.monitor.", "yarn.resourcemanager.monitor.", "yarn.acl."}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) }) && !strings.HasSuffix(name, ".allocation.file")
}

// RefusePlaceholders reports those that are in force, and that the scheduler would read. A host name's does no harm.
func RefusePlaceholders(config scenario.Config, findings *finding.List) {
	last := make(map[string]int, len(config))
	for i, p := range config {
		last[p.Name] = i
	}
	for i, p := range config {
		value, _ := p.Value.(string)
		if last[p.Name] != i || !bearsOnScheduling(p.Name) || !strings.ContainsAny(p.Name+value, "{<") {
			continue
		}
		for _, mark := range placeholder.FindAllString(p.Name+" "+value, maxParameters) {
			if _, isProperty := last[strings.TrimSuffix(strings.TrimPrefix(mark, "${"), "}")]; !isProperty {
				findings.Errorf(p.Source, "template", "this is an unrendered template, as %s has %s; %s, or set that property in a later file", p.Name, quoted(mark), renderIt)
				break
			}
		}
	}
}
