package input

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/blank"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// A stub stands in for a file that cannot be read, as nothing can be said to be free of secrets in that.
// It lists the file's findings, and reading it gives them again. Stubs are stored, so their form must stay readable.
const stubOpening = "Fairground could not read this file, and so has kept only its errors.\n"

var stubLine = regexp.MustCompile(`^(error|warning|unknown) ([a-z-]+), line (\d{1,9}): (".*")\n$`)

func (r *redaction) stub() []byte {
	if !r.findings.Failed() && r.in.unknown == "" {
		r.findings.Errorf(scenario.Source{}, "left-out", "Fairground cannot part what it reads in this file from the rest, and so cannot store or share it; it would help to report this")
	}
	r.omitted = omitted{all: true}
	text := []byte(stubOpening)
	for _, f := range r.findings.All() {
		// The file has been read alone, so it has missed even those that were given with it.
		isAbout := func(given scenario.File) bool { return strings.Contains(f.Message, path.Base(given.Name)+" is ") }
		if f.Code != "missing-file" || !slices.ContainsFunc(r.given, isAbout) {
			text = fmt.Appendf(text, "%s %s, line %d: %s\n", f.Severity, f.Code, f.Line, blank.Quoted(f.Message))
		}
	}
	if r.in.unknown != "" {
		text = fmt.Appendf(text, "unknown format, line 0: %s\n", blank.Quoted(r.in.unknown))
	}
	if bytes.Equal(text, r.original.Data) {
		r.omitted = omitted{}
	}
	return text
}

func isStub(text []byte) bool { return bytes.HasPrefix(text, []byte(stubOpening)) }

func (l *loader) parseStub(in *input, text []byte) {
	told := false
	for line := range bytes.Lines(text) {
		found := stubLine.FindSubmatch(line)
		if found == nil {
			continue
		}
		at, message := scenario.Source{File: in.Name}, blank.Unquoted(found[4])
		at.Line, _ = strconv.Atoi(string(found[3]))
		switch report.Severity(found[1]) {
		case report.Warning:
			l.findings.Warnf(at, string(found[2]), "%s", message)
		case report.Error:
			l.findings.Errorf(at, string(found[2]), "%s", message)
			told = true
		default:
			in.unknown, told = message, message != ""
		}
	}
	if !told {
		in.unknown = "this file stands for one that could not be read; give that one"
	}
}
