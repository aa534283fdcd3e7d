package core

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/scenario"
)

const corpus = "../../shared/corpus"

// needCorpus skips the test if the corpus of real files is missing. The test must have "Corpus" in
// its name, because that is how `make test` finds the tests to list as skipped.
func needCorpus(t *testing.T) {
	t.Helper()
	if !strings.Contains(t.Name(), "Corpus") {
		t.Fatal(`a test that reads the corpus needs "Corpus" in its name`)
	}
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("skipped, because ../shared/corpus is missing")
	}
}

// checkCorpus checks files of the corpus together.
func checkCorpus(t *testing.T, names ...string) ([]string, ErrorKind) {
	t.Helper()
	needCorpus(t)
	var input Input
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(corpus, name))
		if err != nil {
			t.Fatal(err)
		}
		input.Files = append(input.Files, scenario.File{Name: name, Data: data})
	}
	return verdictOn(t, CheckRequest{Input: input})
}

func TestEachFileOfTheCorpusLoadsOrIsRefusedForItsCause(t *testing.T) {
	const stock = "capacity/hadoop-stock.xml"
	needCorpus(t)
	refusals := map[string]string{
		"capacity/hadoop-fs2cs-autocreate-invalid.xml": ":29: error: root.default is a parent",
		"fair/hadoop-invalid-placement.xml":            ":54: error: this rule can never be reached",
		"fair/hadoop-malformed.xml":                    ":20: error: this is not well-formed XML",
		"storm/existing-topology.yaml":                 "built by Java code",
		"storm/news-crawl-crawler.flux":                "is included",
	}
	// These are parts of a configuration, and load with the file that they go with.
	bases := map[string]string{
		"capacity/hadoop-units.resource-types.xml": "capacity/submarine-absolute.xml", "capacity/submarine.resource-types.xml": "capacity/submarine-absolute.xml",
		"capacity/hadoop.resource-profiles.json": stock, "capacity/jcrist.yarn-site.xml": "capacity/jcrist-fruit.xml",
		"capacity/rest-pai-nodes-labels.json": "capacity/rest-pai-scheduler.json", "storm/include_test.yaml": "storm/shell_test.yaml",
		"traces/sls-nodes.json": stock, "traces/sls-nodes-with-resources.json": stock,
	}
	for _, pattern := range []string{"capacity/*", "fair/*", "storm/*", "traces/sls-nodes*"} {
		paths, _ := filepath.Glob(filepath.Join(corpus, pattern))
		for _, path := range paths {
			name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
			got, kind := checkCorpus(t, name)
			if base, isPart := bases[name]; isPart {
				if !strings.HasPrefix(got[0], "incomplete ") && !strings.HasPrefix(got[0], "missing-file ") {
					t.Errorf("%s alone: %q", name, got)
				}
				got, kind = checkCorpus(t, base, name)
			}
			if want := refusals[name]; (kind != "") != (want != "") || want != "" && !strings.Contains(got[0], want) {
				t.Errorf("%s: got %s %q, want %q", name, kind, got, want)
			}
		}
	}
}

func TestStockFilesOfTheCorpusGiveNoFindings(t *testing.T) {
	for _, name := range []string{"capacity/hadoop-stock.xml", "capacity/ambari-base.xml", "capacity/yarndocker-gpu-labels.xml", "fair/chali-amshare-only.xml"} {
		got, _ := checkCorpus(t, name)
		wantStarts(t, got)
	}
}

func TestCheckFindsSecondsInAThresholdOfTheCorpus(t *testing.T) {
	got, _ := checkCorpus(t, "fair/wikimedia-analytics.xml")
	if !slices.ContainsFunc(got, func(f string) bool {
		return strings.Contains(f, "wikimedia-analytics.xml:54: ") && strings.Contains(f, "1800 is a time in seconds")
	}) {
		t.Errorf("got %q", got)
	}
}
