package core

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/core/secrettest"
)

// allSaid is what comes of files: the scenario as it is read, the verdict, and the report or the error.
func allSaid(t *testing.T, files []scenario.File, runs bool) (said string, failure error) {
	t.Helper()
	var findings finding.List
	read, _ := input.Load(files, input.Options{}, &findings)
	if findings.Failed() {
		read = &scenario.Scenario{}
	}
	var jobs []scenario.App
	for _, trace := range read.Traces {
		jobs = append(jobs, trace.Jobs...)
	}
	verdict, failure := Check(t.Context(), NewEngine(Host{}), CheckRequest{Input: Input{Files: files}})
	all := []any{read.Nodes, read.Apps, jobs, read.Reservations, verdict, failure}
	if runs {
		var result *report.Report
		result, failure = Run(t.Context(), NewEngine(Host{}), Input{Files: files}, nil)
		all = append(all, result, failure)
	}
	text, err := json.MarshalIndent(all, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text), failure
}

// redactFaithfully holds that the kept files say the same as the originals, and lose nothing more the second time.
func redactFaithfully(t *testing.T, files []scenario.File, runs bool) (kept []scenario.File, said string, failure error) {
	t.Helper()
	kept, leftOut := Redact(files)
	said, failure = allSaid(t, files, runs)
	if got, _ := allSaid(t, kept, runs); got != said {
		t.Errorf("the kept files say something else (-original +kept):\n%s", cmp.Diff(strings.Split(said, "\n"), strings.Split(got, "\n")))
	}
	again, more := Redact(kept)
	if !cmp.Equal(kept, again) || len(more) > 0 {
		t.Errorf("a second pass is not idle: %v\n%s", more, cmp.Diff(kept, again))
	}
	for _, f := range leftOut {
		said += f.String()
	}
	return kept, said, failure
}

func TestNoMarkedSecretIsKeptOrQuoted(t *testing.T) {
	readable := secrettest.Samples()
	for i, sample := range slices.Concat(readable, secrettest.Unreadable()) {
		t.Run(sample.Name, func(t *testing.T) {
			kept, said, failure := redactFaithfully(t, sample.Files, true)
			if (failure == nil) != (i < len(readable)) {
				t.Errorf("the run's error is %v", failure)
			}
			if strings.Contains(said, secrettest.Mark) {
				t.Errorf("the secret is quoted in\n%s", said)
			}
			_, leftOut := Redact(sample.Files)
			for i, file := range kept {
				if !secrettest.Holds(sample.Files[i].Data) {
					t.Errorf("%s has no secret to lose", file.Name)
				} else if secrettest.Holds(file.Data) {
					t.Errorf("%s keeps the secret:\n%s", file.Name, file.Data)
				} else if !slices.ContainsFunc(leftOut, func(f report.Finding) bool { return f.File == file.Name }) {
					t.Errorf("nothing is said of %s", file.Name)
				}
			}
		})
	}
}

func TestRedactedExamplesGiveTheSameReport(t *testing.T) {
	examples, _ := bundledExamples()
	for _, example := range examples {
		t.Run(example.Name, func(t *testing.T) {
			if _, _, failure := redactFaithfully(t, example.Files, true); failure != nil {
				t.Error(failure)
			}
		})
	}
}

func TestRedactedRealFilesSayTheSame(t *testing.T) {
	roots := []string{"internal/input/testdata", corpus}
	for _, root := range append(roots, filepath.SplitList(os.Getenv("FAIRGROUND_MORE_FILES"))...) {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
			if entry == nil || entry.IsDir() {
				return nil
			}
			t.Run(path, func(t *testing.T) {
				data, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				_, _, _ = redactFaithfully(t, []scenario.File{{Name: entry.Name(), Data: data}}, false)
			})
			return nil
		})
	}
}
