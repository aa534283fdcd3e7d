package textscenario

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/fairground-sim/fairground/build/oracle/internal/timeout"
)

const noEffect = "the change leaves the answer as it was, so the scenario does not show its behaviour"

// Verify asks the real scheduler for the answers of files and folders, and reports whether the files hold them.
// With write, it puts the answers into the files.
func Verify(ctx context.Context, series *timeout.Series, paths []string, write bool, ask func(context.Context, Case) (string, error)) (bool, error) {
	files, err := list(paths)
	if err != nil {
		return false, err
	}
	matching := 0
	for _, path := range files {
		f, err := read(path)
		if err != nil {
			return false, err
		}
		var answers [2]string
		finished, err := series.Run(ctx, path, func(ctx context.Context) (err error) {
			for i, c := range f.cases {
				answers[i], err = ask(ctx, c)
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return false, err
		}
		if !finished {
			continue
		}

		held, want := f.withAnswers([2]string{}), f.withAnswers(answers)
		if write {
			held = want
			if err := os.WriteFile(path, want, 0o644); err != nil {
				return false, err
			}
		}
		switch {
		case !bytes.Equal(held, want):
			fmt.Printf("%s", diff.Diff(path, held, "the real scheduler", want))
		case withoutNotes(answers[0]) == withoutNotes(answers[1]):
			fmt.Printf("%s: %s\n", path, noEffect)
		default:
			matching++
		}
	}
	fmt.Printf("text scenarios: %d of %d hold the real scheduler's answers\n", matching, len(files))
	return matching == len(files), nil
}

// Replay tests that Fairground gives the answers of each file in a folder, whether or not it skips heartbeats.
func Replay(t *testing.T, folder string, ask func(ctx context.Context, c Case, everyHeartbeat bool) (string, error)) {
	files, err := list([]string{folder})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range files {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			f, err := read(path)
			if err != nil {
				t.Fatal(err)
			}
			if withoutNotes(f.part(answerPart)) == withoutNotes(f.part(changedAnswerPart)) {
				t.Error(noEffect)
			}
			for i, c := range f.cases {
				want := withoutNotes(f.part(answerParts[i]))
				for _, everyHeartbeat := range []bool{false, true} {
					got, err := ask(t.Context(), c, everyHeartbeat)
					if err != nil {
						t.Fatal(err)
					}
					got = withoutNotes(got)
					if got != want {
						t.Errorf("with everyHeartbeat %t:\n%s", everyHeartbeat, diff.Diff(answerParts[i], []byte(want), "Fairground", []byte(got)))
					}
				}
			}
		})
	}
}
