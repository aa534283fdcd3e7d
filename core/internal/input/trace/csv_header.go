package trace

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/scenario"
)

// columnSpellings lists each column's name, and then its other spellings.
func columnSpellings() [][]string {
	return [][]string{
		{"name", "job", "jobname", "jobid", "id", "app"},
		{"user", "username"},
		{"queue", "queuename"},
		{"submit", "submittime", "submitted", "arrival"},
		{"duration", "taskduration", "runtime"},
		{"tasks", "count", "containers"},
		{"memory", "mem"},
		{"vcores", "cores", "cpus"},
		{"am_memory", "ammemory"},
		{"priority"},
		{"label"},
		{"stage"},
		{"wait", "waittime"},
	}
}

// column is a cell of the header, such as "Duration (min)". Its name is empty if it is not known.
type column struct{ name, unit string }

func readColumn(title string) column {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(title[:min(len(title), 100)]), isSeparator)
	last := len(words) - 1
	for _, spellings := range columnSpellings() {
		name := spellings[0]
		if slices.Contains(spellings, strings.Join(words, "")) {
			return column{name: name}
		}
		if last > 0 && slices.Contains(spellings, strings.Join(words[:last], "")) && unitOf(name, words[last]) > 0 {
			return column{name, words[last]}
		}
	}
	return column{}
}

// isHeader needs two known columns, one of which is a time.
func isHeader(row []string) bool {
	var names []string
	for _, title := range row[:min(len(row), 200)] {
		if strings.Contains(title, ": ") {
			return false // This is YAML.
		}
		name := readColumn(title).name
		if name != "" {
			names = append(names, name)
		}
	}
	// The heading of a SWIM trace has a submit time too.
	titles := strings.ToLower(strings.Join(row, ""))
	isSWIM := strings.Contains(titles, "shuf") || strings.Contains(titles, "gap")
	return len(names) >= 2 && (slices.Contains(names, "duration") || slices.Contains(names, "submit") && !isSWIM)
}

// csvDelimiter returns the separator of a CSV of jobs, or zero if the text is not one.
func csvDelimiter(text []byte) rune {
	lines := 0
	for line := range bytes.Lines(text) {
		if len(bytes.Trim(line, " \t\n,;")) == 0 {
			continue
		}
		for _, delimiter := range ",;\t|" {
			row, err := newRowReader(bytes.NewReader(line), delimiter).Read()
			if err == nil && isHeader(row) {
				return delimiter
			}
		}
		lines++
		if lines > maxHeadingLines {
			break
		}
	}
	return 0
}

// readHeader returns false after an error.
func (r *csvReader) readHeader(row []string, at scenario.Source) bool {
	var names []string
	for _, spellings := range columnSpellings() {
		names = append(names, spellings[0])
	}
	r.header = slices.Clone(row)
	seen := map[string]bool{}
	for _, title := range row {
		c := readColumn(title)
		title = strings.TrimSpace(title)
		switch {
		case seen[c.name] && c.name != "":
			r.findings.Errorf(at, "bad-value",
				"%s is a second column for %s; remove or rename one", format.Quote(title), c.name)
			return false
		case c.name != "" || title == "":
		case finding.Nearest(title, names) != "":
			r.findings.Warnf(at, "unknown-column",
				"the column %s is not read; did you mean %q?", format.Quote(title), finding.Nearest(title, names))
		default:
			r.findings.Warnf(at, "unknown-column",
				"the column %s is not read; those that are read are %s", format.Quote(title), strings.Join(names, ", "))
		}
		r.columns = append(r.columns, c)
		seen[c.name] = true
	}
	for _, name := range []string{"submit", "duration"} {
		if !seen[name] {
			r.findings.Errorf(at, "missing-key", "a CSV of jobs needs the column %q", name)
		}
	}
	return seen["submit"] && seen["duration"]
}
