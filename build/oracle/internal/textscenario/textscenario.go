// Package textscenario reads and writes the files in build/oracle/scenarios. Each shows one behaviour of a real
// scheduler: a scenario and its answer, then one change to the scenario and the answer after it.
// docs/dev/oracle.md describes the format.
package textscenario

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"
)

const (
	scenarioPart      = "scenario.yaml"
	runPart           = "run"
	answerPart        = "answer"
	changePart        = "change"
	changedAnswerPart = "answer after the change"
)

// NotePrefix starts a line of an answer that quotes the real scheduler. Fairground need not give that line.
const NotePrefix = "# "

// Case is one run of a scenario.
type Case struct {
	Scenario []byte        `yaml:"-"`
	Until    time.Duration `yaml:"until"`
	// Show names the queues' figures that the answer gives at the end.
	Show []string `yaml:"show"`
}

// Decode reads the scenario into a value that has JSON tags, and refuses keys that it lacks.
func (c Case) Decode(into any) error {
	var tree any
	if err := yaml.Unmarshal(c.Scenario, &tree); err != nil {
		return err
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

type file struct {
	*txtar.Archive
	// cases has the scenario as it is written, and then with the change.
	cases [2]Case
}

// answerParts names the part that holds the answer to each of a file's cases.
var answerParts = [2]string{answerPart, changedAnswerPart}

// list returns the paths themselves, with each folder replaced by its text scenarios.
func list(paths []string) (files []string, err error) {
	for _, path := range paths {
		if filepath.Ext(path) == ".txt" {
			files = append(files, path)
			continue
		}
		found, _ := filepath.Glob(filepath.Join(path, "*.txt")) // A bad pattern finds nothing.
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no text scenario", path)
		}
		files = append(files, found...)
	}
	return files, nil
}

func parse(text []byte) (*file, error) {
	f := &file{Archive: txtar.Parse(text)}
	if len(bytes.TrimSpace(f.Comment)) == 0 {
		return nil, errors.New("it must start with a comment that names the behaviour")
	}
	first := Case{Scenario: []byte(f.part(scenarioPart))}
	decoder := yaml.NewDecoder(strings.NewReader(f.part(runPart)))
	decoder.KnownFields(true)
	if err := decoder.Decode(&first); err != nil {
		return nil, fmt.Errorf("the part %q: %w", runPart, err)
	}
	changed, err := applyChange(f.part(scenarioPart), f.part(changePart))
	if err != nil {
		return nil, fmt.Errorf("the part %q: %w", changePart, err)
	}
	f.cases = [2]Case{first, {Scenario: []byte(changed), Until: first.Until, Show: first.Show}}
	return f, nil
}

func read(path string) (*file, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *file) part(name string) string {
	i := slices.IndexFunc(f.Files, func(part txtar.File) bool { return part.Name == name })
	if i < 0 {
		return ""
	}
	return string(f.Files[i].Data)
}

// withAnswers returns the file's text, with these answers in place of its own.
func (f *file) withAnswers(answers [2]string) []byte {
	written := map[string]string{answerPart: answers[0], changedAnswerPart: answers[1]}
	archive := txtar.Archive{Comment: f.Comment}
	for _, name := range []string{scenarioPart, runPart, answerPart, changePart, changedAnswerPart} {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(cmp.Or(written[name], f.part(name)))})
	}
	return txtar.Format(&archive)
}

// applyChange replaces the text of each "- " line by that of the "+ " line after it.
// If there is none, it deletes the whole line of the scenario that has the text.
func applyChange(scenario, change string) (string, error) {
	edits := strings.Split(strings.TrimSpace(change), "\n")
	for i := 0; i < len(edits); i++ {
		old, ok := strings.CutPrefix(edits[i], "- ")
		if !ok {
			return "", fmt.Errorf(`want a line that starts with "- ", got %q`, edits[i])
		}
		count := strings.Count(scenario, old)
		if count != 1 {
			return "", fmt.Errorf("the scenario must have %q once, and has it %d times", old, count)
		}
		if i+1 < len(edits) && strings.HasPrefix(edits[i+1], "+ ") {
			i++
			scenario = strings.Replace(scenario, old, strings.TrimPrefix(edits[i], "+ "), 1)
		} else {
			scenario = deleteLines(scenario, func(line string) bool { return strings.Contains(line, old) })
		}
	}
	return scenario, nil
}

func withoutNotes(answer string) string {
	return deleteLines(answer, func(line string) bool { return strings.HasPrefix(line, NotePrefix) })
}

func deleteLines(text string, unwanted func(line string) bool) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), unwanted), "")
}
