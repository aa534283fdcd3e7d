package core

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

func drafted(t *testing.T, request DraftRequest) *Response {
	t.Helper()
	response, err := Send(t.Context(), NewEngine(Host{}), Request{Draft: &request})
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func TestAnEditChangesOnlyItsValue(t *testing.T) {
	const (
		a       = "yarn.scheduler.capacity.root.a."
		first   = "  <property>\n    <name>" + a + "capacity</name>\n    <value>60</value> <!-- agreed -->\n  </property>\n"
		hadoop  = "<configuration>\n  <!-- <property><name>" + a + "capacity</name><value>60</value></property> -->\n" + first + "</configuration>\n"
		block   = "config:\n  " + a + "capacity: 60 # agreed\n\nseed: 1\n"
		fair    = "<allocations>\n  <queue name=\"a\">\n    <!-- agreed -->\n    <weight>2</weight>\n  </queue>\n</allocations>\n"
		latin   = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<!-- caf\xe9 -->\n" + hadoop
		compact = `{"config": {"é": "x", "` + a + `capacity": "60"}}`
	)
	for _, c := range []struct{ text, of, name, to, was, is string }{
		{hadoop, "", a + "capacity", "a<b", "60</value> <", "a&lt;b</value> <"},
		{hadoop, "", a + "capacity", "", first, ""},
		{hadoop, "", a + "state", "STOPPED", first, first + "  <property>\n    <name>" + a + "state</name>\n    <value>STOPPED</value>\n  </property>\n"},
		{latin, "", a + "capacity", "7", "60</value> <", "7</value> <"},
		{block, "", a + "capacity", "[memory=1,vcores=2]", "60", `"[memory=1,vcores=2]"`},
		{block, "", a + "state", "STOPPED", "agreed\n", "agreed\n  " + a + "state: STOPPED\n"},
		{block, "", a + "capacity", "", "  " + a + "capacity: 60 # agreed\n", ""},
		{compact, "", a + "capacity", "7", `"60"`, `"7"`},
		{compact, "", a + "state", "STOPPED", `"60"`, `"60", "` + a + `state": "STOPPED"`},
		{fair, "root.a", "weight", "3", ">2<", ">3<"},
		{fair, "root.a", "weight", "", "    <weight>2</weight>\n", ""},
		{fair, "root.a", "maxAMShare", "0.9", "    <!--", "    <maxAMShare>0.9</maxAMShare>\n    <!--"},
	} {
		for form, save := range map[string]func(string) string{
			"plain": func(text string) string { return text },
			"CRLF":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
			"CR":    func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
			"BOM":   func(text string) string { return "\ufeff" + text },
			"UTF-16": func(text string) string {
				encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
				return encoded
			},
		} {
			if c.text == latin && form != "plain" {
				continue
			}
			files := drafted(t, DraftRequest{Input: textInput(save(c.text)), Edits: []report.Edit{{Setting: report.Setting{Name: c.name, Of: c.of}, To: c.to}}}).Files
			if want := save(strings.Replace(c.text, c.was, c.is, 1)); len(files) != 1 || string(files[0].Data) != want {
				t.Errorf("%s, %s to %q:\ngot  %q\nwant %q", form, c.name, c.to, files, want)
			}
		}
	}
}

func TestAnEditWithNoSafePlaceGetsAFileOfItsOwn(t *testing.T) {
	const name = "yarn.scheduler.capacity.root.a.capacity"
	input := textInput("config:\n  " + name + ": &half 50\n  yarn.scheduler.capacity.root.b.capacity: *half\n")
	files := drafted(t, DraftRequest{Input: input, Edits: []report.Edit{{Setting: report.Setting{Name: name}, To: "70"}}}).Files
	input.Files = append(input.Files, files...)
	a, b := drafted(t, DraftRequest{Input: input, Queue: "root.a"}).Settings[0], drafted(t, DraftRequest{Input: input, Queue: "root.b"}).Settings[0]
	if a.Value != "70" || a.File != "changes.yaml" || b.Value != "50" || b.Line != 3 {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestEveryFixDoesInTheFilesWhatItPromised(t *testing.T) {
	for _, c := range []struct{ example, app, file string }{
		{"busy-morning", "query-23", "capacity-scheduler.xml"},
		{"fair-shares", "funnel-1", "fair-scheduler.xml"},
		{"stuck-jobs", "backfill", "scenario.yaml"},
		{"stuck-jobs", "typo", "fix.yaml"},
	} {
		input := exampleInput(t, c.example)
		explanation, err := Explain(t.Context(), NewEngine(Host{}), input, ExplainRequest{App: c.app}, nil)
		if err != nil || len(explanation.Fixes) == 0 {
			t.Fatalf("%s has no fix: %v", c.app, err)
		}
		for i, fix := range explanation.Fixes {
			changed := drafted(t, DraftRequest{Input: input, Fix: &fix}).Files[0]
			if i == 0 && changed.Name != c.file {
				t.Errorf("%s: the fix went into %s", c.app, changed.Name)
			}
			others := slices.DeleteFunc(slices.Clone(input.Files), func(f scenario.File) bool { return f.Name == changed.Name })
			promised := mustRun(t, Input{Files: append(slices.Clone(input.Files), scenario.File{Name: "fix.yaml", Data: []byte(fix.Scenario)})})
			if got := mustRun(t, Input{Files: append(others, changed)}); got.Digest != promised.Digest {
				t.Errorf("%s: %q gives another run", c.app, fix.Message)
			}
		}
	}
}

func TestAGeneratedWorkloadRunsOnALoneConfiguration(t *testing.T) {
	for _, name := range []string{"busy-morning", "fair-shares", "storm-eviction"} {
		input := exampleInput(t, name)
		if files := drafted(t, DraftRequest{Input: input, Load: 1}).Files; len(files) > 0 {
			t.Errorf("%s has a workload, and got another", name)
		}
		input.Files, input.Nodes = input.Files[len(input.Files)-1:], 10
		var containers []int64
		for _, load := range []float64{0.5, 1.5} {
			loaded := input
			loaded.Files = slices.Concat(input.Files, drafted(t, DraftRequest{Input: input, Load: load}).Files)
			result := mustRun(t, loaded)
			containers = append(containers, result.Summary.Containers)
			if slices.ContainsFunc(result.Apps, func(app report.App) bool { return app.State != report.Finished }) {
				t.Errorf("%s: an app did not finish", name)
			}
		}
		if containers[0] == 0 || containers[1] <= containers[0] {
			t.Errorf("%s: the loads gave %v containers", name, containers)
		}
	}
}
