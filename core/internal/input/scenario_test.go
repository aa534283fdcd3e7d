package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

const scenarioSample = `version: 1
config:
  yarn.scheduler.capacity.root.queues: [a, b]
  yarn.scheduler.capacity.root.a.capacity: [memory=10240, vcores=12]
  yarn.scheduler.capacity.root.b.user-limit-factor: 1.50
nodes:
  - &worker {name: w, count: 2, resources: {memory: 1.5 GiB, vcores: 4}}
  - {<<: *worker, name: big, label: gpu}
labels: {gpu: {exclusive: no}}
apps:
  - {name: a, submit: 1h30m, am: none, tasks: {duration: forever, hosts: w-0}}
  - {name: b, am: {memory: 2G, label: gpu}}
events:
  - {at: 1.5s, moveApp: {app: a, queue: b}}
`

func TestScenarioSpellings(t *testing.T) {
	sc := loadClean(t, "s.yaml", scenarioSample)
	wantJSON(t, sc.Config, `{"yarn.scheduler.capacity.root.a.capacity":"[memory=10240,vcores=12]",`+
		`"yarn.scheduler.capacity.root.b.user-limit-factor":"1.50","yarn.scheduler.capacity.root.queues":["a","b"]}`)
	wantJSON(t, sc.Nodes[1], `{"name":"big","count":2,"label":"gpu","resources":{"memory":"1536Mi","vcores":4}}`)
	wantJSON(t, sc.Labels, `{"gpu":{"exclusive":false}}`)
	wantJSON(t, sc.Apps, `[{"name":"a","submit":"90m","am":"none","tasks":[{"duration":"forever","hosts":["w-0"]}]},{"name":"b","am":{"label":"gpu","memory":"2G"}}]`)
	wantJSON(t, sc.Events, `[{"at":"1500ms","moveApp":{"app":"a","queue":"b"}}]`)
}

func TestAScenarioWrittenAsJSONReadsBack(t *testing.T) {
	written, err := json.MarshalIndent(loadClean(t, "s.yaml", scenarioSample), "", "\t")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := json.Marshal(loadClean(t, "s.yaml", scenarioSample))
	wantJSON(t, loadClean(t, "s.json", string(written)), string(want))
	wantJSON(t, loadClean(t, "s.json", `{"apps": [{"name": "\ud83d\ude00 \\ud83d\\ude00"}]}`).Apps, `[{"name":"😀 \\ud83d\\ude00"}]`)
}

func TestBadScenario(t *testing.T) {
	bomb := "config:\n  a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("  a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	if _, got := loadTexts("f", bomb); !strings.Contains(got, "aliases expand to more than") {
		t.Errorf("alias explosion: %s", got)
	}
	wantFindings(t, map[string]string{
		"":                                            "f: error: the file is empty",
		"\x7fELF\x00\x00\x00":                         "f: error: this is not text",
		"Dear reader":                                 "f: error: this is not a scenario",
		"version: 2\nnew: 1":                          `f:1: error: this release reads scenarios of version 1, not "2"`,
		"version: 1\nndoes: []":                       `f:2: error: the file has no key "ndoes"; did you mean "nodes"?`,
		"apps:\n- name: a\n  name: b":                 `f:3: error: "name" is set twice; it is also on line 2`,
		"apps:\n- user: a":                            `f:2: error: an entry of apps needs "name"`,
		"apps:\n- {name: a, count: 1.5}":              `f:2: error: count must be a whole number`,
		"apps:\n- {name: a, count: -1}":               `f:2: error: count cannot be negative`,
		"apps:\n- {name: a, submit: 30}":              `f:2: error: submit: "30" is not a time`,
		"apps:\n- {name: a, submit: forever}":         `f:2: error: submit: "forever" is not a time`,
		"apps:\n- {name: a, am: {memory: 512m}}":      `f:2: error: memory: the unit of "512m" is ambiguous`,
		"apps:\n- {name: a, am: {memory: 2GB}}":       `f:2: error: memory: the unit of "2GB" is ambiguous`,
		"apps:\n- {name: a, am: {memory: 2.000}}":     `f:2: error: memory: "2.000" is not a whole number`,
		"apps:\n- {name: a, am: {memory: 9999999Pi}}": `f:2: error: memory: "9999999Pi" is over the limit`,
		"apps:\n- {name: a, am: {cores: 2}}":          `f:2: error: "cores" would be a custom resource; did you mean "vcores"?`,
		"apps:\n\t- name: a":                          "f:2: error: this is not valid YAML or JSON",
		"config: &c {a: *c}":                          "f:1: error: values are nested too deeply, or an alias holds itself",
		"version: 1\n---\nversion: 1":                 "f:2: error: a second document starts here",
		"events:\n- {at: 1s}":                         "f:2: error: an event does exactly one thing, and this one does 0",
		"scheduler: fifo":                             `f:1: error: scheduler must be capacity, fair or storm`,
		"files:\n- a\n- b":                            "f:2: error: a is named here, but is not among the files given\nf:3: error: b",
		"files: [f]":                                  "f:1: error: f names itself",
	})
}

func TestALaterFileOverridesAnEarlierOne(t *testing.T) {
	sc := loadClean(t,
		"base.yaml", "config: {a: 1, b: 1}\nnodes: [{name: w, count: 1}, {name: gpu}]",
		"change.yaml", "config: {b: 2}\nnodes: [{name: w, count: 9}]")
	wantJSON(t, sc.Config, `{"a":"1","b":"2"}`)
	wantJSON(t, sc.Nodes, `[{"name":"gpu"},{"name":"w","count":9}]`)
}

func TestANamedFileCountsOnlyWhereItIsNamed(t *testing.T) {
	xml := func(value string) string {
		return `<configuration><property name="a" value="` + value + `"/></configuration>`
	}
	sc := loadClean(t,
		"run/s.yaml", "files: [../conf/now.xml]\nconfig: {a: own}\ntraces: [{file: day, users: 3}]\nevents: [{at: 1m, refresh: {files: [next.xml]}}]",
		"conf/now.xml", xml("now"), "run/next.xml", xml("next"), "run/day", swimSample)
	wantJSON(t, sc.Config, `{"a":"own"}`)
	wantJSON(t, sc.Events[0].Refresh, `{"config":{"a":"next"}}`)
	if len(sc.Traces) != 1 || len(sc.Traces[0].Jobs) != 2 || sc.Traces[0].Users != 3 {
		t.Errorf("traces: %+v", sc.Traces)
	}
}

func TestMissingFilesAreListedByTheNamesToSend(t *testing.T) {
	files := []scenario.File{{Name: "run/s.yaml", Data: []byte("files: [../conf/a.xml, b.xml]")}, {Name: "b.xml", Data: []byte("<configuration/>")}}
	for flat, want := range map[bool][]string{false: {"conf/a.xml", "run/b.xml"}, true: {"conf/a.xml"}} {
		if _, missing := Load(files, Options{Flat: flat}, &finding.List{}); !slices.Equal(missing, want) {
			t.Errorf("flat %t: missing %v, want %v", flat, missing, want)
		}
	}
}
