package input

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// Each of these forms sets the same two properties.
var sameProperties = map[string]string{
	"Hadoop XML": `<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>zoë</value></property>
<!-- {{ not a template }} -->
<property><name>yarn.scheduler.capacity.root.zoë.capacity</name><value>100</value></property>
</configuration>`,
	"Ambari": "# queues\nyarn.scheduler.capacity.root.queues = zoë  \n\n  yarn.scheduler.capacity.root.zoë.capacity=100\nyarn.scheduler.capacity.queue-mappings=\n",
	"Ambari's export": `{"properties": {
"yarn.scheduler.capacity.root.queues": "zoë",
"yarn.scheduler.capacity.root.zoë.capacity": "100"}}`,
	"EMR": `[{"Classification": "spark", "Properties": {"a": "b"}}, {"classification": "capacity-scheduler", "properties": {
"yarn.scheduler.capacity.root.queues": "zoë",
"yarn.scheduler.capacity.root.zoë.capacity": 100}}]`,
	"CloudFormation": `Resources: {Cluster: {Type: AWS::EMR::Cluster, Properties: {Name: !Ref Name, Configurations: [{Classification: capacity-scheduler, ConfigurationProperties: {
  yarn.scheduler.capacity.root.queues: zoë, # the only one
  yarn.scheduler.capacity.root.zoë.capacity: 100}}]}}}`,
	"scheduler-conf": `{"property": [
{"name": "yarn.scheduler.capacity.root.queues", "value": "zoë"},
{"name": "yarn.scheduler.capacity.root.zoë.capacity", "value": "100"}]}`,
}

func TestEachFormGivesTheSamePropertiesHoweverItIsSaved(t *testing.T) {
	const base = "yarn.scheduler.capacity.root.queues=default\nyarn.scheduler.capacity.root.default.capacity=100"
	for form, clean := range sameProperties {
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
		for _, text := range []string{clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\ufeff" + clean, little, big, clean + "\n\n"} {
			// EMR's forms need a capacity-scheduler.xml to add to.
			config := loadClean(t, "base", base, form, text).Config
			config = config[len(config)-2:]
			wantJSON(t, config, `{"yarn.scheduler.capacity.root.queues":"zoë","yarn.scheduler.capacity.root.zoë.capacity":"100"}`)
			if config[0].Source.Line != 2 {
				t.Errorf("%s: the first property is at %v", form, config[0].Source)
			}
		}
		if _, got := loadTexts(form, strings.ReplaceAll(clean, "ë", "\xeb")); !strings.Contains(got, "UTF-8") {
			t.Errorf("%s in undeclared Latin-1: got %q", form, got)
		}
	}
}

func TestAmbariKeepsTheSpaceThatStartsAnACL(t *testing.T) {
	wantJSON(t, loadClean(t, "f", "yarn.a.acl_submit= eng\nyarn.b.acl_submit = ana\nyarn.c.acl_submit= \n").Config, `{"yarn.a.acl_submit":" eng","yarn.b.acl_submit":"ana","yarn.c.acl_submit":" "}`)
}

func TestTemplatesAndOverlaysAreNamedAsSuch(t *testing.T) {
	const property = "<configuration>\n<property><name>yarn.scheduler.capacity.root.queues</name><value>%s</value></property></configuration>"
	const stack = `Parameters: {Queues: {Default: a}}
Resources: {C: {Type: AWS::EMR::Cluster, Properties: {Configurations: [{Classification: capacity-scheduler, ConfigurationProperties: {yarn.scheduler.capacity.root.queues: %s}}]}}}`
	const template = "f:2: error: this is an unrendered template"
	wantFindings(t, map[string]string{
		fmt.Sprintf(property, "<%= @queues %>"):                      template,
		fmt.Sprintf(property, "{{ queues }}"):                        template,
		fmt.Sprintf(property, "${QUEUES}"):                           template,
		"<allocations>\n{% for q in queues %}\n</allocations>":       template,
		"<allocations>\n<queue name='{{ q }}'/>\n</allocations>":     template,
		"yarn.acl.enable=true\nyarn.scheduler.capacity.x={{ x }}":    template,
		"config:\n{{- range .Values.queues }}\n  a: b\n{{- end }}\n": template,
		fmt.Sprintf(stack, "!Ref Other"):                             template,
		fmt.Sprintf(stack, "!Sub '${Queues},b'"):                     "f:2: warning: yarn.scheduler.capacity.root.queues is a parameter of the stack",
		fmt.Sprintf(stack, "a"):                                      "f: warning: this is incomplete alone",
		"yarn.a=1\nyarn.b 2":                                         `f:2: error: this line is not of the form key=value`,
	})
}

func TestAnEntityReadsNothing(t *testing.T) {
	const entity = "<!DOCTYPE c [<!ENTITY e SYSTEM 'other'>]>\n<configuration><property><name>a</name><value>&e;</value></property></configuration>"
	if sc, got := loadTexts("f", entity); len(sc.Config) > 0 || !strings.HasPrefix(got, "f:2: error:") || !strings.Contains(got, "no entity") {
		t.Errorf("got %v, %q", sc.Config, got)
	}
}

func TestWhatPastingLeavesBehindIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\nnodes: []\n```":               "f:1: error: this line is a Markdown fence",
		"HTTP/1.1 200 OK\r\n\r\n" + nodesReply:  "f:1: error: the file starts with HTTP's headers",
		"{\n// two\n\"nodes\": {\"node\": []}}": "f:2: error: JSON has no comments",
		"version: 1\nseed:\u00a01\nnodes: []":   "f:2: error: this line has a no-break space",
	} {
		if _, got := loadTexts("f", text); !strings.Contains(got, want) {
			t.Errorf("%q\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestAFileGivenTwiceCountsOnceInItsLastPlace(t *testing.T) {
	const twice = "seed: 1\nevents: [{at: 1s, killApp: a}]"
	if sc := loadClean(t, "a", twice, "b", "seed: 2", "a", twice); sc.Seed != 1 || len(sc.Events) != 1 {
		t.Errorf("got the seed %d and the events %v", sc.Seed, sc.Events)
	}
}

func TestAFenceAroundATableIsNamed(t *testing.T) {
	_, findings := loadTexts("f", "```csv\nname,submit,duration\na,0,1m\n```\n")
	if !strings.Contains(findings, "f:1: error: this line is a Markdown fence") {
		t.Errorf("got %s", findings)
	}
}
