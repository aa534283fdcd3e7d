package core

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/scenario"
)

// repeated writes a format for each number below n, which it may use any number of times.
func repeated(n int, format, between string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return strings.Join(parts, between)
}

// forms has a file of each kind, with n queues, nodes, apps or components.
func forms(n int) map[string]string {
	const root = "yarn.scheduler.capacity.root."
	names := repeated(n, "q#", ",")
	pairs := `"` + root + `queues": "` + names + `",` + repeated(n, `"`+root+`q#.capacity": "1w"`, ",\n")
	return map[string]string{
		"hadoop": "<configuration><property><name>" + root + "queues</name><value>" + names + "</value></property>" +
			repeated(n, "<property><name>"+root+"q#.capacity</name><value>1w</value></property>", "\n") + "</configuration>",
		"ambari":         root + "queues=" + names + "\n" + repeated(n, root+"q#.capacity=1w", "\n"),
		"emr":            `[{"Classification": "capacity-scheduler", "Properties": {` + pairs + `}}]`,
		"cloudformation": "Parameters: {P: {Default: 1}}\nResources: {C: {Type: AWS::EMR::Cluster, Properties: {Name: !Ref P, Configurations: [{Classification: capacity-scheduler, ConfigurationProperties: {" + pairs + "}}]}}}",
		"scheduler-conf": `{"property": [{"name": "` + root + `queues", "value": "` + names + `"},` + repeated(n, `{"name": "`+root+`q#.capacity", "value": "1w"}`, ",\n") + "]}",
		"capacity-reply": `{"scheduler": {"schedulerInfo": {"queueName": "root", "queues": {"queue": [` + repeated(n, `{"queueName": "q#", "mode": "weight", "weight": 1, "userLimit": 100}`, ",\n") + "]}}}}",
		"fair-reply":     `{"scheduler": {"schedulerInfo": {"rootQueue": {"childQueues": {"queue": [` + repeated(n, `{"queueName": "root.q#", "maxApps": 5}`, ",\n") + "]}}}}}",
		"allocations":    "<allocations>" + repeated(n, "<queue name='q#'><weight>2</weight><maxResources>50%</maxResources></queue>", "\n") + "</allocations>",
		"nodes-reply":    `{"nodes": {"node": [` + repeated(n, `{"id": "h#:1", "availMemoryMB": 8192, "availableVirtualCores": 8}`, ",\n") + "]}}",
		"sls-nodes":      repeated(n, `{"rack": "r#", "nodes": [{"node": "h#", "vcores": 2, "labels": "a(exclusive=false)"}]}`, "\n"),
		"swim":           repeated(n, "job#\t#\t1\t1000\t0\t0", "\n"),
		"scenario":       "expect: [{metric: waitMax, max: 1m}]\napps:\n" + repeated(n, "- {name: a#, tasks: [{duration: 1m}]}", "\n"),
	}
}

// checkOf lays a file over one queue, unless it has queues for the FairScheduler, and gives it nodes.
func checkOf(data []byte) CheckRequest {
	input := textInput("nodes: [{name: n, count: 2}]")
	if text := string(data); !strings.Contains(text, "<allocations") && !strings.Contains(text, "rootQueue") {
		input = textInput(oneQueue + "nodes: [{name: n, count: 2}]")
	}
	input.Files = append(input.Files, scenario.File{Name: "file", Data: data})
	return CheckRequest{Input: input}
}

// Bytes allocated stand in for time too, which a loaded machine would blur. BenchmarkCheck has the time.
func TestTenTimesTheInputCostsAboutTenTimesTheMemory(t *testing.T) {
	cost := func(text string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := Check(t.Context(), NewEngine(Host{}), checkOf([]byte(text))); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	small, large := forms(200), forms(2000)
	for form := range small {
		if ratio := float64(cost(large[form])) / float64(cost(small[form])); ratio > 14 {
			t.Errorf("%s: %.1f times the memory", form, ratio)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		for form, text := range forms(n) {
			b.Run(fmt.Sprintf("%s/%d", form, n), func(b *testing.B) {
				for b.ReportAllocs(); b.Loop(); {
					if _, err := Check(b.Context(), NewEngine(Host{}), checkOf([]byte(text))); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const root = "yarn.scheduler.capacity.root."
	aliases, references := "a0: &a0 [x, x]\n", "config:\n  k0: xx\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		references += fmt.Sprintf("  k%d: ${k%d}${k%[2]d}\n", i+1, i)
	}
	for text, want := range map[string]string{
		aliases: "aliases expand to more than",
		references + "  " + root + "default.capacity: ${k40}":                           "substitutions",
		strings.Repeat("[", 5000) + strings.Repeat("]", 5000):                           "nested too deeply",
		"<configuration>" + strings.Repeat("<a>", 5000):                                 "nested too deeply",
		"apps: []\n" + strings.Repeat("#\n", 5<<20):                                     "over 8 MiB",
		"nodes: [{name: m, count: 100000}]":                                             "more than 100000 nodes",
		"apps: [{name: a, count: 1000001}]":                                             "more than 1000000 apps",
		"apps: [{name: a, count: 2, tasks: [{count: 600000000, duration: 1s}]}]":        "more than 1000000000 containers",
		root + "queues=" + repeated(20_001, "q#", ","):                                  "more than 20000 queues",
		"<allocations>" + repeated(20_001, "<queue name='q#'/>", "") + "</allocations>": "more than 20000 queues",
	} {
		_, err := Check(t.Context(), NewEngine(Host{}), checkOf([]byte(text)))
		// Hadoop itself refuses so many substitutions.
		if want == "substitutions" {
			wantError(t, err, Refused, want)
		} else {
			wantError(t, err, Unreadable, want)
		}
	}
}

// fuzzCheck holds that no file crashes a check, of a start or of a refresh, and that a refusal says something.
func fuzzCheck(f *testing.F, kinds ...string) {
	for _, kind := range kinds {
		f.Add([]byte(forms(2)[kind]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		request := checkOf(data)
		request.From = request.Files
		_, err := Check(t.Context(), NewEngine(Host{}), request)
		if failed, ok := errors.AsType[*Error](err); err != nil && (!ok || failed.Kind == Internal || len(failed.Findings) == 0) {
			t.Fatal(err)
		}
	})
}

func FuzzXML(f *testing.F)        { fuzzCheck(f, "hadoop", "allocations") }
func FuzzProperties(f *testing.F) { fuzzCheck(f, "ambari", "emr", "cloudformation", "scheduler-conf") }
func FuzzReplies(f *testing.F) {
	fuzzCheck(f, "capacity-reply", "fair-reply", "nodes-reply", "sls-nodes")
}
func FuzzWorkloads(f *testing.F) { fuzzCheck(f, "swim", "scenario") }
