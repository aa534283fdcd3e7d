package textscenario

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fairground-sim/fairground/build/oracle/internal/timeout"
)

const unanswered = `A comment.
-- scenario.yaml --
a: 1
b: 2
-- run --
until: 5s
-- change --
- a: 1
+ a: 3
- b:
`

func TestVerifyWritesAnswersAndThenNoticesOthers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rule.txt")
	if err := os.WriteFile(path, []byte(unanswered), 0o644); err != nil {
		t.Fatal(err)
	}
	echo := func(c Case) string { return c.Until.String() + " " + string(c.Scenario) }
	for _, step := range []struct {
		name          string
		answer        func(Case) string
		write, passes bool
	}{
		{"no answers yet", echo, false, false},
		{"only a note changes", func(c Case) string { return "same\n" + NotePrefix + string(c.Scenario[:5]) }, true, false},
		{"write", echo, true, true},
		{"the same answers", echo, false, true},
		{"other answers", func(c Case) string { return "other " + echo(c) }, false, false},
	} {
		ask := func(_ context.Context, c Case) (string, error) { return step.answer(c), nil }
		passed, err := Verify(t.Context(), &timeout.Series{Limit: time.Hour}, []string{filepath.Dir(path)}, step.write, ask)
		if err != nil || passed != step.passes {
			t.Errorf("%s: passed %t, error %v", step.name, passed, err)
		}
	}
	f, err := read(path)
	if err != nil {
		t.Fatal(err)
	}
	if f.part(answerPart) != "5s a: 1\nb: 2\n" || f.part(changedAnswerPart) != "5s a: 3\n" {
		t.Errorf("the file holds %q and %q", f.part(answerPart), f.part(changedAnswerPart))
	}
}

func TestAFaultyFileIsRefused(t *testing.T) {
	for _, c := range []struct{ old, spoiled, want string }{
		{"A comment.\n", "", "must start with a comment"},
		{"until", "finish", "finish not found"},
		{"- b:", "- c:", `"c:" once, and has it 0 times`},
		{"- b:", "- :", `":" once, and has it 2 times`},
		{"-- change --", "-- other --", `starts with "- "`},
	} {
		_, err := parse([]byte(strings.Replace(unanswered, c.old, c.spoiled, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.spoiled, err, c.want)
		}
	}
}
