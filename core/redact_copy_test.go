package core

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/core/secrettest"
)

func TestACopyKeepsItsLinesAndSaysWhatItLacks(t *testing.T) {
	for _, c := range []struct{ text, kept, lacks string }{
		{
			"<configuration>\n <!-- a\n b -->\n <property><name>yarn.acl.enable</name><value>true</value><description>c</description></property>\n" +
				" <property>\n<name>key</name><value>d</value>\n</property>\n <property><name>yarn.x</name><value>e</value></property>\n</configuration>",
			"<configuration>\n\n\n <property><name>yarn.acl.enable</name><value>true</value></property>\n" +
				"\n\n\n <property><name>yarn.x</name><value>***</value></property>\n</configuration>",
			"1 description, 2 settings (key, yarn.x) and 1 comment",
		},
		{
			"worker.childopts: -Da=b -Xmx2g # c\nui.filter:\n  d: e\n  f: g\nstorm.scheduler: 'h#i'\n",
			"worker.childopts: \"-Xmx2g\"\nui.filter:\n  {}\n\nstorm.scheduler: 'h#i'\n",
			"2 settings (worker.childopts, ui.filter) and 1 comment",
		},
		{
			"base: &b {yarn.acl.enable: true, key: a}\nproperties: {<<: *b}\n",
			"base: &b {yarn.acl.enable: true, key: \"***\"}\nproperties: {<<: *b}\n",
			"1 setting (key)",
		},
		{
			"{\"nodes\": {\"node\": [{\"a\": [1,\n2],\n \"id\": \"n\", \"b\": 3,\n \"availMemoryMB\": 4, \"availableVirtualCores\": 5}]}}",
			"{\"nodes\": {\"node\": [{\n\n \"id\": \"n\",\n \"availMemoryMB\": 4, \"availableVirtualCores\": 5}]}}",
			"2 fields (a, b)",
		},
		{"a,submit,duration\n\"b\nc\",0,1s\nd,1s,1s\n", "a,submit,duration\n,0,1s\n\n,1s,1s\n", "1 column (a)"},
	} {
		kept, leftOut := Redact(namedTexts("f", c.text).Files)
		if diff := cmp.Diff(c.kept, string(kept[0].Data)); diff != "" {
			t.Error(diff)
		}
		if want := "f: warning: left out what Fairground does not read: " + c.lacks; len(leftOut) != 1 || leftOut[0].String() != want {
			t.Errorf("got %v, want %s", leftOut, want)
		}
	}
}

func TestFilesThatAreAllReadStayAsTheyAre(t *testing.T) {
	files := namedTexts("plugin.wasm", "\x00asm\x01\x00\x00\x00 # "+secrettest.Mark, "a.yaml", "\ufeffseed: 1\r\n", "b.csv", "submit, duration\r\n0, 1s", "appstatus_1", "").Files
	response, err := Send(t.Context(), NewEngine(Host{}), Request{Redact: &RedactRequest{Files: files}})
	if err != nil || !cmp.Equal(response.Files, files) || response.Findings != nil {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestReadingASettingThatIsNotListedIsAnError(t *testing.T) {
	var findings finding.List
	props.New(known.Filter{}.Apply(scenario.Config{{Name: "yarn.new", Value: "1"}}), &findings).String("yarn.new", "")
	if got := findings.All(); !findings.Failed() || !strings.Contains(got[0].Message, "core/internal/known does not list") {
		t.Errorf("got %v", got)
	}
}

// damaged returns a text with one small change, of the kinds that most often upset a parser.
func damaged(text []byte, random *rand.Rand) []byte {
	pieces := []string{"\n", "\n\n", " ", "#", " # c\n", `"`, "'", ",", ":", ": ", "{", "}", "[]", "{}", "- ", "&a ", "*a", "!t ", "|\n", ">\n", "é", "\\", "<x/>", "<!--\n-->", "~", "\t", "\r\n", "---\n"}
	at := random.IntN(len(text))
	line, rest := bytes.LastIndexByte(text[:at], '\n')+1, at+bytes.IndexByte(append(text[at:len(text):len(text)], '\n'), '\n')
	switch random.IntN(5) {
	case 0:
		return slices.Concat(text[:at], text[min(at+1+random.IntN(4), len(text)):])
	case 1:
		return slices.Concat(text[:line], text[rest:])
	case 2:
		return slices.Concat(text[:rest], []byte("\n"), text[line:])
	}
	return slices.Concat(text[:at], []byte(pieces[random.IntN(len(pieces))]), text[at:])
}

func TestDamagedFilesSayTheSameWhenRedacted(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 1))
	for _, sample := range secrettest.Samples() {
		for i, file := range sample.Files {
			for range 3 {
				files := slices.Clone(sample.Files)
				files[i].Data = damaged(file.Data, random)
				t.Run(sample.Name, func(t *testing.T) {
					if kept, _, _ := redactFaithfully(t, files, false); t.Failed() {
						t.Logf("%s was\n%s\nand is\n%s", file.Name, files[i].Data, kept[i].Data)
					}
				})
			}
		}
	}
}
