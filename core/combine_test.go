package core

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core/internal/input"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// hadoopXML writes name=value pairs as a Hadoop file. A name that starts with "root." or "maximum-" is the CapacityScheduler's.
func hadoopXML(pairs string) string {
	text := "<configuration>\n"
	for _, pair := range strings.Fields(pairs) {
		name, value, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "root.") || strings.HasPrefix(name, "maximum-") {
			name = "yarn.scheduler.capacity." + name
		}
		text += "<property><name>" + name + "</name><value>" + value + "</value></property>\n"
	}
	return text + "</configuration>\n"
}

const halves = "root.queues=a,b root.a.capacity=50 root.b.capacity=50 "

func TestFilesReplaceTheirKindAndCombineInHadoopsOrder(t *testing.T) {
	const (
		most    = "yarn.scheduler.capacity.root.a.maximum-capacity"
		percent = "yarn.scheduler.capacity.maximum-am-resource-percent"
		largest = "yarn.scheduler.maximum-allocation-mb"
		acls    = "yarn.acl.enable"
		heap    = "topology.worker.max.heap.size.mb"
	)
	live, proposed := hadoopXML(halves+"root.a.maximum-capacity=50"), hadoopXML(halves)
	site := hadoopXML(largest + "=4096 " + acls + "=true")
	for name, c := range map[string]struct {
		files          []string
		common         int
		property, want string
		warning        string
	}{
		"a named file is replaced":          {files: []string{"s", "files: live", "new", proposed, "live", live}, property: most},
		"also by one that is given first":   {files: []string{"new", proposed, "s", "files: live", "live", live}, property: most},
		"also through a second scenario":    {files: []string{"s", "files: t", "t", "files: live", "live", live, "new", proposed}, property: most},
		"a given file is replaced":          {files: []string{"live", live, "new", proposed}, property: most},
		"a side's scenario beats the rest":  {files: []string{"live", live, "s", "files: new", "new", proposed}, common: 1, property: most},
		"one scenario lays two files":       {files: []string{"s", "files: [live, new]", "live", live, "new", proposed}, property: most, want: "50"},
		"a few properties in XML lie above": {files: []string{"few", hadoopXML("root.a.maximum-capacity=70"), "live", live}, property: most, want: "70", warning: "overridden"},
		"overrides lie above":               {files: []string{"s", "files: [live, o]", "live", live, "o", most + "=70", "new", proposed}, property: most, want: "70"},
		"overrides may list the queues":     {files: []string{"live", live, "o", assignments(halves)}, property: most, want: "50"},
		"Ambari's text replaces its own":    {files: []string{"s", "files: live", "live", assignments(halves + "root.a.maximum-capacity=50"), "new", assignments(halves)}, property: most},
		"config lies above": {
			files: []string{"s", "config: {" + most + ": 70}", "live", live}, property: most, want: "70", warning: "overridden",
		},
		"capacity-scheduler.xml comes last": {
			files:    []string{"c", hadoopXML(halves + "maximum-am-resource-percent=0.1"), "yarn-site.xml", hadoopXML("maximum-am-resource-percent=0.8")},
			property: percent, want: "0.1",
		},
		"core-site.xml comes first":   {files: []string{"yarn-site.xml", site, "core-site.xml", hadoopXML(acls + "=false")}, property: acls, want: "true"},
		"yarn-site.xml is replaced":   {files: []string{"s", "files: site", "site", site, "new", hadoopXML(largest + "=4096")}, property: acls},
		"also by an empty one":        {files: []string{"old/yarn-site.xml", site, "new/yarn-site.xml", hadoopXML("")}, property: acls},
		"two unlike parts are joined": {files: []string{"site", site, "more", hadoopXML("yarn.admin.acl=ana")}, property: acls, want: "true"},
		"an unlike one is named": {
			files: []string{"s", "files: site", "site", site, "more", hadoopXML("yarn.admin.acl=ana")}, property: acls, warning: "replaced-file",
		},
		"storm.yaml is replaced":    {files: []string{"s", "files: storm.yaml", "storm.yaml", heap + ": 900", "new-storm.yaml", "nimbus.monitor.freq.secs: 5"}, property: heap},
		"defaults.yaml comes first": {files: []string{"storm.yaml", heap + ": 900", "defaults.yaml", heap + ": 768"}, property: heap, want: "900"},
	} {
		given := namedTexts(c.files...)
		given.Common = c.common
		s, err := NewEngine(Host{}).prepare(&given)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got, _ := input.InForce(s.Scenario.Config)[c.property].Value.(string)
		var codes []string
		for _, f := range s.Findings.All() {
			codes = append(codes, f.Code)
		}
		if got != c.want || strings.Join(codes, " ") != c.warning {
			t.Errorf("%s: got %q with %v, want %q with %q", name, got, s.Findings.All(), c.want, c.warning)
		}
	}
}

func TestAGivenAllocationFileReplacesANamedOne(t *testing.T) {
	r := mustRun(t, namedTexts("new", "<allocations><queue name='new'/></allocations>", "s", "files: old\nnodes: {name: n}", "old", "<allocations><queue name='old'/></allocations>"))
	if !slices.ContainsFunc(r.Queues, func(q report.Queue) bool { return q.Path == "root.new" }) {
		t.Errorf("got %+v", r.Queues)
	}
}

func TestARefreshWithAWholeFileDropsWhatItDeletes(t *testing.T) {
	const text = "files: live\nnodes: {name: n}\nevents: {at: 1m, refresh: {files: new}}\napps: {name: x, queue: b, submit: 2m}"
	r := mustRun(t, namedTexts("s", text, "live", hadoopXML(halves+"root.a.maximum-capacity=50"), "new", hadoopXML(halves)))
	if got := r.Queues[1].Max["memory"]; got != 8192 {
		t.Errorf("root.a may have %d MiB after its maximum was deleted", got)
	}
}

// Each verdict is that of Hadoop 3.4.2's Configuration on the same text.
func TestXMLThatHadoopRefusesIsRefused(t *testing.T) {
	plain := hadoopXML(halves)
	with := func(text string) string { return strings.Replace(plain, "\n", text, 1) }
	for _, text := range []string{
		"\n\n" + plain, "\ufeff<?xml version='1.0'?>" + plain, "<?xml version = '1.0'  encoding='utf-8' standalone='no' ?>" + plain,
		"<!DOCTYPE configuration>" + plain, with(`<p:x xmlns:p="u" a="1" p:a="2" xml:lang="en"/>`),
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + with("<!-- \xe9 -->"), `<?xml version="1.0"?><?xml-stylesheet href="c.xsl"?>` + plain,
	} {
		if findings, kind := verdictOn(t, CheckRequest{Input: namedTexts("f", text)}); kind != "" {
			t.Errorf("%q: got %v", text, findings)
		}
	}
	for _, text := range []string{
		"\n<?xml version='1.0'?>" + plain, "<!-- x --><?xml version='1.0'?>" + plain, plain + "<?xml version='1.0'?>", "<?XML version='1.0'?>" + plain,
		"<?xml encoding='UTF-8'?>" + plain, "<?xml version=“1.0”?>" + plain, "<?xml encoding='UTF-8' version='1.0'?>" + plain,
		"<?xml version='1.0' standalone='maybe'?>" + plain, "<?xml version='1.0' encoding='UTF-16'?>" + plain,
		"<?xml version='1.0' encoding='US-ASCII'?>" + with("<!-- é -->"), with("<!-- \xe9 -->"), with("<!-- \x01 -->"), with("&#xD800;"),
		with(`<x a="1" a="2"/>`), with(`<x a="1"b="2"/>`), with("<xi:x/>"), with(`<x xsi:type="1"/>`), with("<! not a comment >"),
		plain + "<!DOCTYPE configuration>", "<!doctype configuration>" + plain, "<![CDATA[ ]]>" + plain, plain + "\u00a0",
	} {
		findings, kind := verdictOn(t, CheckRequest{Input: namedTexts("f", text)})
		if kind != Refused || !strings.Contains(findings[0], "Hadoop cannot parse this file") {
			t.Errorf("%q: got %s, %v", text, kind, findings)
		}
	}
}

func TestMemoryWithoutAUnitIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		oneQueue + "nodes: {name: n, resources: {memory: 16}}":                                        "write 16Gi",
		oneQueue + "nodes: {name: n}\napps: {name: x, tasks: {resources: {memory: 4}, duration: 1s}}": "write 4Gi",
		"scheduler: fair\nnodes: {name: n, resources: {memory: 256}}":                                 "write 256Gi",
		"scheduler: storm\nnodes: {name: n, resources: {memory: 32}}":                                 "write 32Gi",
		oneQueue + "nodes: {name: n, resources: {memory: 2048}}":                                      "",
	} {
		got := ""
		for _, f := range mustRun(t, textInput(text)).Findings {
			if f.Code == "memory-unit" {
				got = f.Message
			}
		}
		if !strings.HasSuffix(got, want) || (got == "") != (want == "") {
			t.Errorf("%s\ngot %q, want %q", text, got, want)
		}
	}
}

// comparePair compares as the command line does, and also returns both reports.
func comparePair(t *testing.T, a, b Input) (c *report.Comparison, ofA, ofB *report.Report) {
	t.Helper()
	alignment, err := AlignPair(t.Context(), NewEngine(Host{}), &a, &b)
	if err != nil {
		t.Fatal(err)
	}
	ofA = mustRun(t, a)
	if c, err = Compare(t.Context(), NewEngine(Host{}), CompareRequest{Baseline: ofA, Alignment: alignment}, b, nil); err != nil {
		t.Fatal(err)
	}
	return c, ofA, mustRun(t, b)
}

func spellChanges(changes []report.SettingChange) (lines []string) {
	spell := func(value *string) string {
		if value == nil {
			return "unset"
		}
		return *value
	}
	for _, change := range changes {
		lines = append(lines, strings.TrimPrefix(change.Name, "yarn.scheduler.capacity.")+": "+spell(change.A)+" to "+spell(change.B))
	}
	return lines
}

const jobsWithoutQueues = "submit,tasks,duration\n0,30,60\n10,2,60\n20,2,60\n30,9,60\n40,2,60\n50,2,60\n"

func TestBothSidesGetTheSameJobsInTheSameQueues(t *testing.T) {
	side := func(config string) Input {
		return namedTexts("jobs", jobsWithoutQueues, "s", "nodes: {name: n, count: 4}", "c", config)
	}
	const thirds = "root.a.capacity=30 root.b.capacity=30 root.c.capacity=40 "
	for config, want := range map[string]string{
		hadoopXML("root.queues=c,b,a " + thirds):                       "a b c a b c",
		hadoopXML("root.queues=a,b,c,aa root.aa.capacity=0 " + thirds): "a b c a b c",
		hadoopXML("root.queues=a,b,c root.b.state=STOPPED " + thirds):  "a b c a b c",
		hadoopXML(halves): "a b a b a b",
		"<allocations><queue name='c'/><queue name='b'/></allocations>": "b c b c b c",
	} {
		_, a, b := comparePair(t, side(hadoopXML("root.queues=a,b,c "+thirds)), side(config))
		for _, r := range []*report.Report{a, b} {
			var queues []string
			for _, app := range r.Apps {
				queues = append(queues, strings.TrimPrefix(app.Queue, "root."))
			}
			if got := strings.Join(queues, " "); got != want {
				t.Errorf("%s\ngot %s, want %s", config, got, want)
			}
		}
	}
	a, b := side(hadoopXML(halves)), side(hadoopXML("root.queues=z root.z.capacity=100"))
	_, err := AlignPair(t.Context(), NewEngine(Host{}), &a, &b)
	wantError(t, err, Unreadable, "no leaf queue in common")
}

func TestAComparisonListsWhatDiffers(t *testing.T) {
	const work = "nodes: {name: n, count: 2}\napps: {name: x, queue: a, tasks: {duration: 1m}}\n"
	fair := func(inner string) string { return "<allocations><queue name='a'>" + inner + "</queue></allocations>" }
	for _, c := range []struct {
		a, b string
		want []string
	}{
		{hadoopXML(halves), hadoopXML("root.b.capacity=50 root.a.capacity=50 root.queues=a,b fs.s3a.secret.key=x"), nil},
		{hadoopXML(halves + "root.a.maximum-capacity=60"), hadoopXML(halves), []string{"root.a.maximum-capacity: 60 to unset"}},
		{fair("<weight>1</weight>"), fair("<weight> 2 </weight><queue name='b'/>"), []string{"allocations.root.a.b: unset to queue", "allocations.root.a.weight: 1 to 2"}},
		{"scheduler: fair", "scheduler: fair\n" + strings.NewReplacer("count: 2", "count: 3", "1m", "2m").Replace(work), []string{"nodes.n.count: 2 to 3", "apps.x.tasks.0.duration: 1m to 2m"}},
		{"scheduler: storm\nconfig: {nimbus.monitor.freq.secs: 5}", "scheduler: storm", []string{"nimbus.monitor.freq.secs: 5 to unset"}},
	} {
		common := work
		if strings.Contains(c.a, "storm") {
			common = "nodes: {name: n}"
		}
		got, _, _ := comparePair(t, namedTexts("w", common, "a", c.a), namedTexts("w", common, "b", c.b))
		if diff := cmp.Diff(c.want, spellChanges(got.Changes)); diff != "" || got.Changes == nil {
			t.Errorf("%s\n%s", c.b, diff)
		}
	}
}

func TestComparingGivesTheFiguresOfEachSideAlone(t *testing.T) {
	choices := map[string][]string{"maximum-am-resource-percent": {"0.1", "0.5"}}
	for _, queue := range []string{"a", "b", "c"} {
		choices["root."+queue+".maximum-capacity"] = []string{"40", "70"}
		choices["root."+queue+".user-limit-factor"] = []string{"0.5", "3"}
		choices["root."+queue+".ordering-policy"] = []string{"fifo", "fair"}
	}
	const work = `nodes: {name: n, count: 3}
apps: [{name: x, count: 3, every: 5s, queue: a, tasks: {count: 12, duration: 30s}}, {name: y, queue: b, submit: 9s, tasks: {count: 9, duration: 20s}}]
`
	differing := 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 15))
		// Drawing two files from one set of choices adds, changes, deletes and reorders properties.
		draw := func() (string, map[string]string) {
			queues := []string{"a", "b", "c"}
			random.Shuffle(3, func(i, j int) { queues[i], queues[j] = queues[j], queues[i] })
			set := map[string]string{"root.queues": strings.Join(queues, ","), "root.a.capacity": "30", "root.b.capacity": "30", "root.c.capacity": "40"}
			for _, name := range slices.Sorted(maps.Keys(choices)) {
				if pick := random.IntN(4); pick < 2 {
					set[name] = choices[name][pick]
				}
			}
			var pairs []string
			for _, name := range slices.Sorted(maps.Keys(set)) {
				pairs = append(pairs, name+"="+set[name])
			}
			random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
			return hadoopXML(strings.Join(pairs, " ")), set
		}
		live, was := draw()
		proposed, is := draw()
		common := [][]string{{"s", work + "files: live"}, {"s", work}, {"live", live, "s", work}}[seed%3]
		common = append(common, "jobs", jobsWithoutQueues)
		a, b := namedTexts(append(slices.Clone(common), "live", live)...), namedTexts(append(common, "proposed", proposed)...)
		if seed%3 == 0 {
			b.Files = append(b.Files, scenario.File{Name: "live", Data: []byte(live)})
		}
		c, _, _ := comparePair(t, a, b)

		aloneA, aloneB := mustRun(t, namedTexts("s", work, "jobs", jobsWithoutQueues, "c", live)), mustRun(t, namedTexts("s", work, "jobs", jobsWithoutQueues, "c", proposed))
		if c.A.Digest != aloneA.Digest || c.B.Digest != aloneB.Digest {
			t.Fatalf("seed %d: a side decides otherwise than alone", seed)
		}
		figuresA, figuresB := Measure(aloneA), Measure(aloneB)
		for _, group := range append(c.Queues, c.Summary) {
			for name, got := range group.Metrics {
				if wantA, wantB := figuresA[group.Name][name], figuresB[group.Name][name]; got.A != wantA || got.B != wantB {
					t.Errorf("seed %d, %s of %q: got %+v, want %v and %v", seed, name, group.Name, got, wantA, wantB)
				}
			}
		}
		var want []string
		for _, name := range append(slices.Sorted(maps.Keys(choices)), "root.queues") {
			if was[name] != is[name] {
				want = append(want, strings.NewReplacer(":  to", ": unset to", "to \n", "to unset", "\n", "").Replace(fmt.Sprintf("%s: %s to %s\n", name, was[name], is[name])))
			}
		}
		if diff := cmp.Diff(want, spellChanges(c.Changes)); diff != "" {
			t.Errorf("seed %d: %s", seed, diff)
		}
		if c.A.Digest != c.B.Digest {
			differing++
		}
	}
	if differing < 50 {
		t.Errorf("only %d pairs differ, so the edits show little", differing)
	}
}

func TestASweptNameThatNothingReadsIsRefused(t *testing.T) {
	const prefix, monitor = "yarn.scheduler.capacity.", "yarn.resourcemanager.scheduler.monitor.enable"
	const wait = "yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill"
	capacity := "nodes: {name: n}\nconfig: {" + prefix + "root.queues: a, " + prefix + "root.a.capacity: 100}"
	for _, c := range []struct{ text, settings, want string }{
		{capacity, prefix + "root.a.user-limit-factor=2", ""},
		{capacity, prefix + "root.a.user-limit-facter=2", "did you mean " + prefix + "root.a.user-limit-factor?"},
		{capacity, prefix + "root.b.user-limit-factor=2", "b is not listed"},
		{capacity, "yarn.scheduler.fair.preemption=true", "neither the scheduler nor a plugin reads"},
		{capacity, prefix + "schedule-asynchronously.maximum-threads=2", "neither"},
		{capacity, prefix + "maximum-applications=2 " + prefix + "user.ana.max-parallel-apps=1 " + prefix + "node-locality-delay=1", ""},
		{capacity, prefix + "maximum-am-resource-percent=0.5 " + prefix + "user-limit-factor=2 " + prefix + "max-parallel-apps=1", ""},
		{capacity, "yarn.federation.enabled=true", "is not modelled"},
		{capacity, wait + "=1000 " + monitor + "=false,true", ""},
		{"scheduler: fair\nnodes: {name: n}", "yarn.scheduler.fair.preemption=true", ""},
		{"scheduler: fair\nnodes: {name: n}", prefix + "root.a.capacity=2", "neither"},
		{"scheduler: storm\nnodes: {name: n}", "topology.worker.max.heap.size.mb=900", ""},
		{"scheduler: storm\nnodes: {name: n}", "spareMiB=2", "neither"},
	} {
		request := AlignRequest{Input: textInput(c.text)}
		for _, setting := range strings.Fields(c.settings) {
			name, values, _ := strings.Cut(setting, "=")
			request.Settings = append(request.Settings, report.SettingValues{Name: name, Values: strings.Split(values, ",")})
		}
		_, err := Align(t.Context(), NewEngine(Host{}), request)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.settings, err, c.want)
		}
	}
}

func TestChangesGiveTheRunOfTheSameValuesInAFile(t *testing.T) {
	synth, err := os.ReadFile("internal/input/testdata/synth.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, trace := range []string{jobsWithoutQueues, string(synth)} {
		input, engine := namedTexts("jobs", trace, "s", "nodes: {name: n, count: 4}"), NewEngine(Host{})
		digests := map[string]bool{}
		for _, changes := range []*Changes{
			{Config: map[string]string{"yarn.scheduler.minimum-allocation-mb": "4096"}}, {Seed: 2, Config: map[string]string{}},
			{Seed: 3, Config: map[string]string{"yarn.resourcemanager.scheduler.class": "a.FairScheduler"}}, {Seed: 4, Config: map[string]string{}},
		} {
			want := mustRun(t, Input{Files: append(slices.Clone(input.Files), changes.File())})
			input.Changes = changes
			before := engine.parsed
			got, err := Run(t.Context(), engine, input, nil)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Fatalf("%+v: %v\n%s", changes, err, diff)
			}
			if trace == jobsWithoutQueues && before != nil && engine.parsed != before {
				t.Errorf("%+v: the files were parsed again", changes)
			}
			digests[got.Digest] = true
		}
		if len(digests) < 3 {
			t.Errorf("the changes gave only %d different runs", len(digests))
		}
	}
}
