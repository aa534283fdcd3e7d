// Package input turns the user's files, recognised by content, into one scenario.
package input

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Limits on the input. YAML has a lower one because its parser needs a hundred
// times a file's size in memory.
const (
	MaxFiles     = 1000
	MaxFileBytes = 64 << 20
	MaxYAMLBytes = 8 << 20
	// maxEntries bounds what files that name each other can add up to.
	maxEntries = 1_000_000
	maxLayers  = 10_000
	maxOfAKind = 100
)

// Options say how to load.
type Options struct {
	// Flat finds a named file by its base name.
	Flat bool
	// Common counts the first files, which both sides of a comparison have. The others are this side's own.
	Common int
	// Seed, unless it is zero, replaces the files' own in the traces that draw their jobs.
	Seed int64
	// Pause, unless nil, is called every few milliseconds.
	Pause func()
	// Unmasked leaves in the values of the properties that nothing reads, secrets among them.
	Unmasked bool
}

type loader struct {
	Options
	findings *finding.List
	files    []*input
	missing  []string
	finals   finals
	storm    stormFiles
	traces   traceFiles
	// dated holds the sources of the reservations whose times are still Unix times.
	dated []scenario.Source
	// overlays names the files that hold EMR's classifications.
	overlays []string
	// refreshed has the whole files that each refresh event names.
	refreshed map[*scenario.Refresh][]layer
	// redaction is set while a file is read for Redact.
	redaction *redaction
}

// input is one file, and what has been made of it.
type input struct {
	scenario.File
	// content is the file as a scenario. Parts are the files that it lists under files.
	content *scenario.Scenario
	parts   []*input
	form    form
	// set is the content's properties by name, once they have been asked for.
	set                    map[string]scenario.Property
	reading, isRead, isOwn bool
	// named says that another file names this one, so that it counts in that place only.
	named bool
	// unknown says why the file is of no kind that can be read.
	unknown string
	// flux is set for a Flux file, which has no content until it is used: it may be a fragment.
	flux *fluxFile
}

// Load combines the files into one scenario. Missing lists the files that
// they name, and that are not among them. Faults go to findings.
func Load(files []scenario.File, options Options, findings *finding.List) (whole *scenario.Scenario, missing []string) {
	l := &loader{Options: options, findings: findings}
	if len(files) == 0 || len(files) > MaxFiles {
		findings.Errorf(scenario.Source{}, "limit", "%d files were given; a run takes from 1 to %d", len(files), MaxFiles)
		return &scenario.Scenario{Version: scenario.Version}, nil
	}
	for i, file := range files {
		// A file that is given twice, as one side of a comparison may be, must not double its events and traces.
		l.files = slices.DeleteFunc(l.files, func(in *input) bool { return in.Name == file.Name && bytes.Equal(in.Data, file.Data) })
		l.files = append(l.files, &input{File: file, isOwn: i >= options.Common})
	}
	for _, in := range l.files {
		l.read(in)
	}
	l.maskUnread()
	var layers []layer
	for _, in := range l.files {
		if !in.named {
			layers = l.flatten(layers, layer{input: in, isOwn: in.isOwn})
		}
	}
	layers = l.arrange(layers)
	whole = l.combine(layers)
	l.settleRefreshes(whole, layers)
	l.settleStorm(whole)
	givenStart := whole.Start
	l.settleTraces(whole)
	l.settleDates(whole, givenStart)
	l.warnOfLoneOverlay(whole)
	return whole, l.missing
}

func (l *loader) read(in *input) {
	if !in.isRead && !l.findings.Full() {
		in.reading = true
		if in.content = l.parse(in); in.content == nil && in.flux == nil {
			l.nameStray(in)
		}
		in.reading, in.isRead = false, true
	}
}

// use returns a file's content, which is empty if it could not be read.
func (l *loader) use(in *input) *scenario.Scenario {
	if l.read(in); in.unknown != "" {
		l.findings.Errorf(scenario.Source{File: in.Name}, "unknown-format", "%s", in.unknown)
	}
	if in.flux != nil && in.content == nil {
		in.content = l.assembleFlux(in)
	}
	if in.content == nil {
		return &scenario.Scenario{}
	}
	return in.content
}

// properties returns those that the file sets, by name.
func (in *input) properties() map[string]scenario.Property {
	if in.set == nil {
		in.set = InForce(in.content.Config)
	}
	return in.set
}

// include reads the file that is named at a place in another. It returns nil if that cannot be done.
func (l *loader) include(name string, at scenario.Source) *input {
	switch in, wanted := l.find(name, at); {
	case in == nil:
		l.findings.Errorf(at, "missing-file", "%s is named here, but is not among the files given", name)
		l.miss(wanted)
	case in.reading:
		l.findings.Errorf(at, "cycle", "%s names itself, directly or through other files", name)
	default:
		if l.use(in); in.content != nil {
			return in
		}
	}
	return nil
}

func (l *loader) miss(name string) {
	if !slices.Contains(l.missing, name) && len(l.missing) < MaxFiles {
		l.missing = append(l.missing, name)
	}
}

// find resolves a name against the file in which it stands. It also returns the
// name under which the file should have been given.
func (l *loader) find(name string, at scenario.Source) (found *input, wanted string) {
	wanted = strings.ReplaceAll(name, `\`, "/")
	if !path.IsAbs(wanted) && !strings.Contains(wanted, ":/") {
		wanted = path.Join(path.Dir(at.File), wanted)
	}
	key := path.Clean
	if l.Flat {
		key = path.Base
	}
	for _, in := range l.files {
		if key(in.Name) == key(wanted) {
			found, in.named = in, true
		}
	}
	return found, wanted
}
