package input

import (
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/hadoopconf"
	"github.com/fairground-sim/fairground/core/scenario"
)

// loadTexts loads files given as name, text, name, text, and returns the findings one on each line.
func loadTexts(pairs ...string) (*scenario.Scenario, string) {
	var files []scenario.File
	for i := 0; i < len(pairs); i += 2 {
		files = append(files, scenario.File{Name: pairs[i], Data: []byte(pairs[i+1])})
	}
	var findings finding.List
	sc, _ := Load(files, Options{Unmasked: true}, &findings)
	var placeholders finding.List
	hadoopconf.RefusePlaceholders(sc.Config, &placeholders)
	var lines []string
	for _, f := range append(placeholders.All(), findings.All()...) {
		lines = append(lines, f.String())
	}
	return sc, strings.Join(lines, "\n")
}

func loadClean(t *testing.T, pairs ...string) *scenario.Scenario {
	t.Helper()
	sc, findings := loadTexts(pairs...)
	if findings != "" {
		t.Fatalf("findings:\n%s", findings)
	}
	return sc
}

func wantJSON(t *testing.T, value any, want string) {
	t.Helper()
	got, err := json.Marshal(value)
	if err != nil || string(got) != want {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
}

// wantFindings loads each text as the file f, and looks for the start of its findings.
func wantFindings(t *testing.T, wantByText map[string]string) {
	t.Helper()
	for text, want := range wantByText {
		if _, got := loadTexts("f", text); !strings.HasPrefix(got, want) {
			t.Errorf("%.200q\ngot  %s\nwant %s", text, got, want)
		}
	}
}
