// Package configedit changes values in the user's own text, and leaves the comments,
// the order and the spacing as they are. Each change is checked by reading the
// files again; one that does not come out right goes into a file of its own.
package configedit

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Files are the user's, with what they were read as.
type Files struct {
	List     []scenario.File
	Options  input.Options
	Scenario *scenario.Scenario
}

// WithFix returns the files that a fix changes.
func (f Files) WithFix(fix *report.Fix) []scenario.File {
	return f.inPlaceOr(fix.Edits, scenario.File{Name: "fix.yaml", Data: []byte(fix.Scenario)})
}

// WithEdits returns the files that change when properties, or an allocation file's elements, get new values.
func (f Files) WithEdits(edits []report.Edit) ([]scenario.File, error) {
	overlay, config, allocations := map[string]any{"version": scenario.Version}, map[string]any{}, f.Scenario.Allocations
	for _, edit := range edits {
		if isProperty(edit) {
			if config[edit.Name], overlay["config"] = edit.To, config; edit.To == "" {
				config[edit.Name] = nil
			}
			continue
		}
		text, ok := editAllocations(allocations, edit)
		if !ok {
			return nil, fmt.Errorf("the allocation file does not declare %s; add a <queue> for it there", edit.Of)
		}
		allocations, overlay["allocations"] = &scenario.Allocations{XML: text}, text
	}
	text, err := yaml.Marshal(overlay)
	return f.inPlaceOr(edits, scenario.File{Name: "changes.yaml", Data: text}), err
}

func isProperty(edit report.Edit) bool { return edit.Of == "" && strings.Contains(edit.Name, ".") }

// inPlaceOr makes the edits in the files' text, if that comes to the same as giving overlay after them.
func (f Files) inPlaceOr(edits []report.Edit, overlay scenario.File) []scenario.File {
	overlay.Name = f.unused(overlay.Name)
	edited := f
	for _, edit := range edits {
		if edited = edited.reread(edited.apply(edit)); edited.Scenario == nil {
			return []scenario.File{overlay}
		}
	}
	if wanted := f.reread(append(slices.Clone(f.List), overlay)); wanted.Scenario == nil || !areAlike(edited.Scenario, wanted.Scenario) {
		return []scenario.File{overlay}
	}
	var changed []scenario.File
	for i, file := range edited.List {
		if !bytes.Equal(file.Data, f.List[i].Data) {
			changed = append(changed, file)
		}
	}
	return changed
}

func (f Files) index(name string) int {
	return slices.IndexFunc(f.List, func(file scenario.File) bool { return file.Name == name })
}

func (f Files) unused(name string) string {
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	for n := 2; f.index(name) >= 0; n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return name
}

// reread gives no Scenario if the files cannot be read.
func (f Files) reread(list []scenario.File) Files {
	var findings finding.List
	f.List = list
	if f.Scenario, _ = input.Load(list, f.Options, &findings); findings.Failed() {
		f.Scenario = nil
	}
	return f
}

func areAlike(a, b *scenario.Scenario) bool {
	rest := func(sc scenario.Scenario) []byte {
		sc.Config = nil
		encoded, _ := json.Marshal(&sc) // its types all have their spellings
		return encoded
	}
	return bytes.Equal(rest(*a), rest(*b)) && maps.EqualFunc(input.InForce(a.Config), input.InForce(b.Config), func(p, q scenario.Property) bool {
		return reflect.DeepEqual(p.Value, q.Value) || textOf(p) != "" && textOf(p) == textOf(q)
	})
}

// apply returns the files with an edit made, or as they are if it finds no place for it.
func (f Files) apply(edit report.Edit) []scenario.File {
	if allocations := f.Scenario.Allocations; !isProperty(edit) && allocations != nil {
		return f.rewrite(allocations.Source.File, func(text string) string {
			if edited, ok := editAllocations(&scenario.Allocations{XML: text}, edit); ok {
				return edited
			}
			return text
		})
	}
	near := nearest(f.Scenario.Config, edit.Name)
	return f.rewrite(near.Source.File, func(text string) string {
		if near.Name != edit.Name && edit.To == "" {
			return text
		} else if strings.HasPrefix(strings.TrimSpace(text), "<") {
			return setInXML(text, near, edit)
		}
		return setInYAML(text, near, edit)
	})
}

// nearest is the property of that name or else the last of its closest kin, after which a new one belongs.
func nearest(config scenario.Config, name string) (near scenario.Property) {
	if p, isSet := input.InForce(config)[name]; isSet {
		return p
	}
	parts, most := strings.Split(name, "."), 0
	for _, p := range config {
		other, shared := strings.Split(p.Name, "."), 0
		for shared < min(len(parts), len(other)) && parts[shared] == other[shared] {
			shared++
		}
		// Among equals, a sibling comes before a descendant.
		if kinship := 2*shared - min(1, max(0, len(other)-len(parts))); kinship >= most && p.Value != nil {
			near, most = p, kinship
		}
	}
	return near
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// rewrite gives change a file's text with plain line ends, and saves the result as the file was saved.
func (f Files) rewrite(name string, change func(text string) string) []scenario.File {
	files, i := slices.Clone(f.List), f.index(name)
	if i < 0 {
		return files
	}
	codec := codecOf(files[i].Data)
	decoded, _ := codec.NewDecoder().Bytes(files[i].Data) // Load has decoded it
	end := cmp.Or(string(lineEnd.Find(decoded)), "\n")
	text := strings.ReplaceAll(change(lineEnd.ReplaceAllString(string(decoded), "\n")), "\n", end)
	files[i].Data, _ = codec.NewEncoder().Bytes([]byte(text)) // these encodings have every character
	return files
}

func codecOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// span is a part of a text, in bytes.
type span struct{ from, to int }

func (s span) replace(text, with string) string { return text[:s.from] + with + text[s.to:] }

// lines widens a span to whole lines, with the last one's end, if it has them to itself.
func (s span) lines(text string) (whole span, isAlone bool) {
	before, after := strings.TrimRight(text[:s.from], " \t"), strings.TrimLeft(text[s.to:], " \t")
	if !strings.HasSuffix(before, "\n") || !strings.HasPrefix(after, "\n") {
		return s, false
	}
	return span{len(before), len(text) - len(after) + 1}, true
}
