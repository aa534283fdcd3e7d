package input

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

// trace is a file of jobs, as far as it can be read without the other files.
type trace struct {
	at   scenario.Source
	jobs []scenario.App
	// turns, if set, has the number by which each job is dealt to a queue.
	turns []int
	// dated says that submit times count from 1970.
	dated bool
	// wallClock says that no date was written with an offset from UTC. Otherwise offsetS is the first such.
	wallClock bool
	offsetS   int
	// start is the clock time from which the times of a trace with no dates count, if it tells that.
	start scenario.Date
	// seenUntil is set if the jobs are named by a cluster's ids. It says when each was last seen.
	seenUntil []int64
	// nodes is the cluster that the file itself tells of.
	nodes []scenario.NodeGroup
	// seeded says that the jobs depend on the seed.
	seeded bool
	// complete, unless nil, makes the jobs once all files are read and the seed is known.
	complete func(seed int64)
}

// traceFiles is what the loader knows of traces.
type traceFiles struct {
	byFile map[string][]*trace
	// rolled has the Spark logs that come in several files, by application.
	rolled map[string]*eventLog
	// unpacked counts the bytes that compressed files have given.
	unpacked int64
}

var appsOpening = regexp.MustCompile(`^\{\s*"(apps"\s*:\s*(\{\s*("app"|\})|null\s*\}$)|app"\s*:\s*\{)`)

// traceReader returns the reader for a text, or nil if it is no trace.
func traceReader(text []byte) func(*loader, *trace, []byte) {
	const sample = 64 << 10
	body := bytes.TrimSpace(text)
	head := body[:min(len(body), sample)]
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return bytes.Contains(head, []byte(`"`+key+`"`)) })
	}
	switch isJSON := bytes.HasPrefix(bytes.TrimLeft(head, "[ \t\n"), []byte("{")); {
	case isEventLog(head):
		return (*loader).readPlainLog
	case appsOpening.Match(head):
		return (*loader).readAppsJSON
	case isJSON && has("job.tasks", "job.start.ms", "num.nodes"):
		return (*loader).readSLS
	case isJSON && has("mapTasks", "totalMaps"):
		return (*loader).readRumen
	case isJSON && has("job_classes", "num_jobs"):
		return (*loader).readSynth
	case isJSON || bytes.HasPrefix(head, []byte("<")):
		return nil
	case isSWF(head):
		return (*loader).readSWF
	case jobsDelimiter(head) != 0:
		return (*loader).readJobs
	}
	return nil
}

func (l *loader) parseTraceText(file string, text []byte, read func(*loader, *trace, []byte)) *scenario.Scenario {
	return l.parseTrace(file, func(t *trace) { read(l, t, text) })
}

// parseTrace has read fill a trace. The result names the file, and gets its jobs in settleTraces.
func (l *loader) parseTrace(file string, read func(*trace)) *scenario.Scenario {
	t := &trace{at: scenario.Source{File: file}}
	if read(t); l.traces.byFile == nil {
		l.traces.byFile = map[string][]*trace{}
	}
	l.traces.byFile[file] = append(l.traces.byFile[file], t)
	return &scenario.Scenario{Traces: []scenario.Trace{{File: file, Source: t.at}}}
}

// addJob returns false once there is no point in reading on.
func (l *loader) addJob(t *trace, job scenario.App) bool {
	if len(t.jobs) == workload.MaxApps {
		l.findings.Errorf(job.Source, "limit", "the trace has more than %d jobs, which is the limit", workload.MaxApps)
		return false
	}
	t.jobs = append(t.jobs, job)
	return !l.findings.Full()
}

// settleTraces gives each of the scenario's traces its jobs, and stands in for the cluster if no file has one.
func (l *loader) settleTraces(whole *scenario.Scenario) {
	if len(whole.Traces) == 0 || l.findings.Failed() {
		return
	}
	var used []*trace
	uses := map[string]int{}
	for i, entry := range whole.Traces {
		name := entry.File
		if entry.Source.Line > 0 {
			in, _ := l.find(name, entry.Source)
			name = in.Name
		}
		t := &trace{}
		// Two files may have one name, and one file may be named twice.
		if alike := l.traces.byFile[name]; alike != nil {
			t = alike[uses[name]%len(alike)]
		}
		if uses[name]++; t.complete != nil {
			t.complete(cmp.Or(l.Seed, whole.Seed))
			t.complete = nil
		}
		own := *t
		own.jobs = slices.Clone(t.jobs)
		used, whole.Traces[i].Turns = append(used, &own), t.turns
	}
	if l.findings.Failed() {
		return
	}
	mergeByID(used)
	l.settleStart(whole, used)
	for i, t := range used {
		whole.Traces[i].Jobs, whole.Traces[i].Seeded = t.jobs, t.seeded
	}
	borrowNodes(whole, used)
}
