package input

import (
	"bytes"
	"regexp"

	"github.com/fairground-sim/fairground/core/scenario"
)

// strays are what pasting and saving leave in a file, and a parser would blame on something else.
var strays = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile("\\A\\s*```"), "this line is a Markdown fence; take it out, with the one at the end"},
	{regexp.MustCompile(`\A\s*HTTP/\d`), "the file starts with HTTP's headers; save only the body"},
	{regexp.MustCompile(`\A\s*(//|/\*)|\A\s*[\[{](?s:.*?)\n[ \t]*(//|/\*)`), "JSON has no comments; take this one out"},
	{regexp.MustCompile(`(?m)^ *\x{a0}|:\x{a0}`), "this line has a no-break space where a plain one belongs"},
}

// nameStray adds the likely cause to the error of a file that could not be read.
func (l *loader) nameStray(in *input) {
	text := in.Data[:min(len(in.Data), 1<<20)]
	for _, stray := range strays {
		if found := stray.pattern.FindIndex(text); found != nil {
			at := scenario.Source{File: in.Name, Line: 1 + bytes.Count(text[:found[1]], []byte("\n"))}
			l.findings.Errorf(at, "syntax", "%s", stray.cause)
			return
		}
	}
}
