package history

import (
	"cmp"
	"math"
	"strconv"

	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/jobs"
	"github.com/fairground-sim/fairground/core/internal/input/jsontree"
	"github.com/fairground-sim/fairground/core/scenario"
)

type rumenReader struct {
	jsontree.Reader
	hosts    jobs.Hosts
	neverRan jobs.Occurrences
}

// IsRumen recognises the output of Rumen's TraceBuilder.
func IsRumen(file *format.File) bool { return file.HasJSONKey("mapTasks", "totalMaps") }

// ReadRumen replays the last attempt of each task.
func ReadRumen(file *format.File, t *jobs.Trace) {
	r := &rumenReader{Reader: jsontree.Reader{File: file}}
	r.Each("Rumen trace", func(record *jsontree.Value) bool {
		t.LastSeenMs = append(t.LastSeenMs, r.timestamp(record, "finishTime"))
		return t.Add(r.job(record))
	})
	t.HasDates = true
	t.Nodes = r.hosts.Nodes
	r.neverRan.Warn(file.Findings, "skipped-task", "a task with no attempt that started and finished is left out")
}

// timestamp is -1 if it is not known.
func (r *rumenReader) timestamp(record *jsontree.Value, key string) int64 {
	return r.Int(record, key, -1, -1)
}

func (r *rumenReader) job(record *jsontree.Value) scenario.App {
	submitMs := r.Int(record, "submitTime", jsontree.Required, 0)
	properties := record.Get("jobProperties")
	amSize := configuredSize(properties, "yarn.app.mapreduce.am.resource.mb", "yarn.app.mapreduce.am.resource.cpu-vcores")
	job := scenario.App{
		Name:   record.String("jobID"),
		User:   record.String("user"),
		Queue:  record.String("queue"),
		Submit: scenario.Duration(submitMs),
		AM:     &scenario.AM{Resources: amSize},
		Source: record.Source,
	}
	if job.Name == "" {
		r.Findings.Errorf(record.Source, "missing-key", `this job needs "jobID"`)
	}
	var tasks []jobs.Task
	firstMs := int64(math.MaxInt64)
	for _, kind := range []string{"map", "reduce"} {
		size := configuredSize(properties, "mapreduce."+kind+".memory.mb", "mapreduce."+kind+".cpu.vcores")
		for _, entry := range record.All(kind + "Tasks") {
			var last *jsontree.Value
			for _, last = range entry.All("attempts") {
				startMs := r.timestamp(last, "startTime")
				if startMs > 0 {
					firstMs = min(firstMs, startMs)
				}
			}
			ran := jobs.Between(r.timestamp(last, "startTime"), r.timestamp(last, "finishTime"))
			if ran == nil {
				r.neverRan.Add(entry.Source)
				continue
			}
			host := last.String("hostName")
			r.hosts.Add(host, last.Source)
			tasks = append(tasks, jobs.Task{
				Kind:      kind,
				Size:      size,
				Durations: []scenario.Duration{*ran},
				Host:      host,
				Source:    entry.Source,
			})
		}
	}
	job.Tasks = jobs.Stages(tasks, true)
	job.Observed = &scenario.Observed{Elapsed: jobs.Between(submitMs, r.timestamp(record, "finishTime"))}
	if tasks != nil {
		job.Observed.Wait = jobs.Between(submitMs, firstMs)
	}
	return job
}

// configuredSize uses the default for a property that is not a positive number, such as -1 or a variable's name.
func configuredSize(properties *jsontree.Value, memoryKey, vcoresKey string) scenario.Resources {
	amount := func(key string, fallback int64) int64 {
		n, _ := strconv.ParseInt(properties.String(key), 10, 32)
		return cmp.Or(max(n, 0), fallback)
	}
	return jobs.Size(amount(memoryKey, jobs.GiB), amount(vcoresKey, 1))
}
