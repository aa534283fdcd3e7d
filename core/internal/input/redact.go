package input

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// RedactOptions say how to redact.
type RedactOptions struct {
	// Pause, unless nil, is called every few milliseconds.
	Pause func()
	// InAllocations tells what is read of an element of an allocation file, whose reader is the FairScheduler's own.
	InAllocations func(element string) (text bool, attributes []string)
}

// redaction is the copy that is being made of one file. The file is read as for
// a run, and its reader says, through keepBy, how to copy what it has taken.
// Nothing is kept of a file whose reader does not say.
type redaction struct {
	RedactOptions
	in       *input
	findings finding.List
	// text is the file as its reader got it: unpacked, in Unicode, and with plain line breaks.
	text []byte
	copy func(*redaction) []byte
	// lenient says that the copy is right even if the reader has found errors.
	lenient bool
	// asked is what has been taken from a reply or a trace, and logs the copies of Spark's logs.
	asked *keyPath
	logs  []*logCopy
	// filter knows the references between all the files.
	filter  known.Filter
	omitted omitted
	// original is the file as it came, and given all those that it came with.
	original scenario.File
	given    []scenario.File
	steps    int
}

// Redact returns the files with only what is read of them, and a finding for each that has lost something.
func Redact(files []scenario.File, options RedactOptions) (kept []scenario.File, leftOut []report.Finding) {
	var inputs []*input
	var unpacked int64
	all := make([]*redaction, len(files))
	for i, file := range files {
		r := &redaction{RedactOptions: options, in: &input{File: file}, original: file, given: files, asked: &keyPath{}}
		l := &loader{Options: Options{Pause: options.Pause}, findings: &r.findings, redaction: r}
		l.traces.unpacked = unpacked
		l.read(r.in)
		all[i], unpacked = r, l.traces.unpacked
		if r.canCopy() {
			inputs = append(inputs, r.in)
		}
	}
	filter := filterOf(inputs)
	for _, r := range all {
		r.filter = filter
		kept = append(kept, scenario.File{Name: r.original.Name, Data: r.data()})
		if what := r.omitted.String(); what != "" {
			leftOut = append(leftOut, report.Finding{Severity: report.Warning, Code: "left-out", File: r.original.Name, Message: what})
		}
	}
	return kept, leftOut
}

// keepBy is how a reader says what to keep of a file. It does nothing in a run.
func (l *loader) keepBy(text []byte, how func(*redaction) []byte) {
	if r := l.redaction; r != nil {
		r.text, r.copy = text, how
	}
}

// reader feeds a parser, and pauses between its reads.
func (r *redaction) reader(text []byte) io.Reader {
	return pausingReader{bytes.NewReader(text), r.Pause}
}

// tick pauses after each few thousand small steps.
func (r *redaction) tick() {
	if r.steps++; r.steps%4096 == 0 && r.Pause != nil {
		r.Pause()
	}
}

// keepWhole is for a file that is all read, or holds nothing.
func keepWhole(r *redaction) []byte { return r.text }

// canCopy reports whether the file has been read well enough to tell what is read of it.
func (r *redaction) canCopy() bool {
	if !r.lenient {
		return r.copy != nil && !r.findings.Failed() && r.in.unknown == ""
	}
	// What Hadoop refuses may be in a part that would go, and the copy would then pass.
	isRefused := slices.ContainsFunc(r.findings.All(), func(f report.Finding) bool { return f.Code == RefusedXML })
	return (r.in.content != nil || r.in.flux != nil) && !isRefused
}

func (r *redaction) data() []byte {
	var data []byte
	if r.canCopy() {
		data = r.copy(r)
	}
	switch {
	case data == nil && len(r.original.Data) > 0:
		return r.stub()
	case r.logs == nil && isPacked(r.original.Data):
		// Packing anew also drops the name and the comment in a header.
		data = repacked(data)
	case r.logs == nil && bytes.Equal(data, r.text):
		data = r.original.Data
	}
	if bytes.Equal(data, r.original.Data) {
		r.omitted = omitted{}
	}
	return data
}

// configs lists every configuration that a file holds.
func (in *input) configs() (configs []*scenario.Config) {
	if in.flux != nil {
		configs = append(configs, &in.flux.Config)
	}
	if in.content == nil {
		return configs
	}
	configs = append(configs, &in.content.Config)
	for i := range in.content.Topologies {
		configs = append(configs, &in.content.Topologies[i].Config)
	}
	for _, event := range in.content.Events {
		if event.Refresh != nil {
			configs = append(configs, &event.Refresh.Config)
		}
	}
	return configs
}

func filterOf(files []*input) known.Filter {
	var configs []scenario.Config
	for _, in := range files {
		for _, config := range in.configs() {
			configs = append(configs, *config)
		}
	}
	return known.NewFilter(configs...)
}

// maskUnread masks in a run what Redact leaves out of the files. So both give
// one result, and no message or file that comes of the run can quote a secret.
func (l *loader) maskUnread() {
	if l.Unmasked {
		return
	}
	filter := filterOf(l.files)
	for _, in := range l.files {
		for _, config := range in.configs() {
			*config = filter.Apply(*config)
		}
		in.set = nil
	}
}

// omitted is what a copy lacks, by name and count.
type omitted struct {
	// kinds has the nouns in the order in which they came.
	kinds  []string
	names  map[string][]string
	seen   map[[2]string]bool
	counts map[string]int
	// all says that the file could not be read.
	all bool
}

func (o *omitted) count(kind string, n int) {
	if o.counts == nil {
		o.counts, o.names, o.seen = map[string]int{}, map[string][]string{}, map[[2]string]bool{}
	}
	if o.counts[kind] == 0 && n > 0 {
		o.kinds = append(o.kinds, kind)
	}
	o.counts[kind] += n
}

// add notes a thing that has a name. Each name counts once.
func (o *omitted) add(kind, name string) {
	const shown, longest = 5, 80
	if o.seen[[2]string{kind, name}] {
		return
	}
	o.count(kind, 1)
	o.seen[[2]string{kind, name}] = true
	if len(o.names[kind]) < shown && len(name) <= longest && name != "" {
		o.names[kind] = append(o.names[kind], strings.ToValidUTF8(name, ""))
	}
}

func (o *omitted) String() string {
	if o.all {
		return "left out all of this file, as Fairground cannot read it; only its errors are kept"
	}
	var parts []string
	for _, kind := range o.kinds {
		part, names := textfmt.Count(o.counts[kind], kind), o.names[kind]
		if more := o.counts[kind] - len(names); more > 0 && names != nil {
			names = append(slices.Clone(names), fmt.Sprint(more, " more"))
		}
		if names != nil {
			part += " (" + strings.Join(names, ", ") + ")"
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return ""
	}
	return "left out what Fairground does not read: " + textfmt.List(parts)
}
