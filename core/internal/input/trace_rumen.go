package input

import (
	"cmp"
	"math"
	"strconv"

	"github.com/fairground-sim/fairground/core/scenario"
)

type rumenReader struct {
	*loader
	hosts hostList
	unrun omissions
}

func (l *loader) readRumen(t *trace, text []byte) {
	r := &rumenReader{loader: l}
	l.eachRecord(t, text, "Rumen trace", func(record *reply) bool {
		t.seenUntil = append(t.seenUntil, l.integer(record, "finishTime", -1, -1))
		return l.addJob(t, r.job(record))
	})
	t.dated, t.nodes = true, r.hosts.nodes
	l.warnOf(&r.unrun, "skipped-task", "a task with no attempt that started and finished is left out")
}

func (r *rumenReader) job(record *reply) scenario.App {
	submitMs, properties := r.integer(record, "submitTime", required, 0), record.get("jobProperties")
	// A property may be anything, such as -1 for "work it out" or a variable's name.
	size := func(memoryKey, vcoresKey string) scenario.Resources {
		amount := func(key string, usual int64) int64 {
			n, _ := strconv.ParseInt(properties.text(key), 10, 32)
			return cmp.Or(max(n, 0), usual)
		}
		return containerSize(amount(memoryKey, mibInGiB), amount(vcoresKey, 1))
	}
	job := scenario.App{
		Name: record.text("jobID"), User: record.text("user"), Queue: record.text("queue"), Submit: scenario.Duration(submitMs), Source: record.Source,
		AM: &scenario.AM{Resources: size("yarn.app.mapreduce.am.resource.mb", "yarn.app.mapreduce.am.resource.cpu-vcores")},
	}
	if job.Name == "" {
		r.findings.Errorf(record.Source, "missing-key", `this job needs "jobID"`)
	}
	var tasks []listedTask
	firstMs := int64(math.MaxInt64)
	for _, kind := range []string{"map", "reduce"} {
		size := size("mapreduce."+kind+".memory.mb", "mapreduce."+kind+".cpu.vcores")
		for _, entry := range record.all(kind + "Tasks") {
			var last *reply
			for _, last = range entry.all("attempts") {
				if startMs := r.integer(last, "startTime", -1, -1); startMs > 0 {
					firstMs = min(firstMs, startMs)
				}
			}
			ran := span(r.integer(last, "startTime", -1, -1), r.integer(last, "finishTime", -1, -1))
			if ran == nil {
				r.unrun.add(entry.Source)
				continue
			}
			r.hosts.add(last.text("hostName"), last.Source)
			tasks = append(tasks, listedTask{kind: kind, size: size, durations: []scenario.Duration{*ran}, host: last.text("hostName"), at: entry.Source})
		}
	}
	job.Tasks = gatherStages(tasks, true)
	job.Observed = &scenario.Observed{Elapsed: span(submitMs, r.integer(record, "finishTime", -1, -1))}
	if tasks != nil {
		job.Observed.Wait = span(submitMs, firstMs)
	}
	return job
}
