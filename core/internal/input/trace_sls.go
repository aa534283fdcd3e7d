package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

// The kinds of AM that Hadoop's Scheduler Load Simulator plays.
const (
	mapReduceAM = "mapreduce"
	streamAM    = "stream"
	dagAM       = "dag"
)

// slsReader holds what the readers of SLS's own two formats share.
type slsReader struct {
	*loader
	hosts         hostList
	opportunistic omissions
}

func (l *loader) readSLS(t *trace, text []byte) {
	s := &slsReader{loader: l}
	l.eachRecord(t, text, "SLS trace", func(record *reply) bool {
		if record.has("num.nodes") {
			if s.addNodes(record, "num.nodes", l.integer(record, "num.racks", 1, 0)); !record.has("job.tasks") {
				return true
			}
		}
		return l.addJob(t, s.job(record, len(t.jobs)))
	})
	s.finish(t)
}

func (s *slsReader) finish(t *trace) {
	t.nodes = s.hosts.nodes
	s.warnOf(&s.opportunistic, "not-modelled", "opportunistic containers are not modelled, so these tasks ask for guaranteed ones")
}

// addNodes deals the nodes to the racks in turn.
func (s *slsReader) addNodes(record *reply, key string, racks int64) {
	count := s.integer(record, key, 0, 0)
	if count+int64(len(s.hosts.nodes)) > workload.MaxNodes {
		s.findings.Errorf(record.get(key).Source, "limit", "the cluster has more than %d nodes, which is the limit", workload.MaxNodes)
		return
	}
	for i := range count {
		s.hosts.add(fmt.Sprintf("/rack%d/node%d", i%max(racks, 1), i), record.Source)
	}
}

func (s *slsReader) job(record *reply, index int) scenario.App {
	startMs := s.integer(record, "job.start.ms", required, 0)
	job := scenario.App{
		Name: cmp.Or(record.text("job.id"), fmt.Sprint("job_", index)), User: cmp.Or(record.text("job.user"), "default"),
		Queue: record.text("job.queue.name"), Submit: scenario.Duration(startMs), Label: record.text("job.label.expression"),
		AM: &scenario.AM{Resources: s.size(record, "am.")}, Source: record.Source,
	}
	if count := s.integer(record, "job.count", 1, 0); count > 1 {
		job.Count = new(int(count))
	}
	kind := s.kindOfAM(record, "yarn.sls.am.type")
	if documented := record.text("am.type"); documented != "" && documented != kind {
		s.findings.Warnf(record.get("am.type").Source, "ignored-key", "SLS never reads am.type, so this is a %s job; the key that it reads is yarn.sls.am.type", kind)
	}
	if !record.has("job.tasks") {
		s.findings.Errorf(record.Source, "missing-key", `this job needs "job.tasks"`)
	}
	var tasks []listedTask
	for _, entry := range record.all("job.tasks") {
		task := s.task(entry, kind)
		if kind == streamAM {
			task.durations[0] = max(task.durations[0], scenario.Duration(s.integer(record, "job.end.ms", 0, 0)-startMs))
		}
		tasks = append(tasks, task)
	}
	job.Tasks = gatherStages(tasks, kind == mapReduceAM)
	return job
}

func (s *slsReader) kindOfAM(record *reply, key string) string {
	kind := cmp.Or(record.text(key), mapReduceAM)
	if !slices.Contains([]string{mapReduceAM, streamAM, dagAM}, kind) {
		s.findings.Errorf(record.get(key).Source, "bad-value", "%s must be mapreduce, stream or dag, not %s", key, quoted(kind))
	}
	return kind
}

// kindOfTask also notes a task that is opportunistic.
func (s *slsReader) kindOfTask(entry *reply, key, executionKey, kindOfAM string) string {
	if entry.text(executionKey) == "OPPORTUNISTIC" {
		s.opportunistic.add(entry.get(executionKey).Source)
	}
	kind := cmp.Or(entry.text(key), "map")
	if kindOfAM == mapReduceAM && kind != "map" && kind != "reduce" {
		s.findings.Errorf(entry.get(key).Source, "bad-value", "the %s of a MapReduce job's task must be map or reduce, not %s", key, quoted(kind))
	}
	return kind
}

func (s *slsReader) task(entry *reply, kindOfAM string) listedTask {
	task := listedTask{
		kind: s.kindOfTask(entry, "container.type", "container.execution.type", kindOfAM), priority: mapPriority,
		size: s.size(entry, "container."), copies: int(s.integer(entry, "count", 1, 0)), host: entry.text("container.host"), at: entry.Source,
	}
	s.hosts.add(task.host, entry.Source)
	if kindOfAM == dagAM {
		task.delayMs = s.integer(entry, "container.request.delay", 0, 0)
	}
	var ms int64
	switch {
	case entry.has("container.duration.ms"):
		ms = s.integer(entry, "container.duration.ms", required, 1)
	case entry.has("duration.ms"):
		ms = s.integer(entry, "duration.ms", required, 1)
	default:
		ms = s.integer(entry, "container.end.ms", 0, 0) - s.integer(entry, "container.start.ms", maxTraceMs, 0)
	}
	if task.durations = []scenario.Duration{scenario.Duration(ms)}; ms <= 0 {
		s.findings.Errorf(entry.Source, "bad-value", "this task needs container.duration.ms, or a container.end.ms after its container.start.ms")
	}
	return task
}

// size takes every key under the prefix that is not one of the format's own for a resource's name.
func (s *slsReader) size(entry *reply, prefix string) scenario.Resources {
	own := []string{"host", "start.ms", "end.ms", "duration.ms", "priority", "type", "execution.type", "allocation.id", "request.delay"}
	size := containerSize(mibInGiB, 1)
	for _, field := range entry.Items {
		if name, ok := strings.CutPrefix(field.Key, prefix); ok && !slices.Contains(own, name) && len(size) <= maxResourceKeys {
			if name == "memory-mb" {
				name = "memory"
			}
			size[name] = scenario.Quantity{Value: min(s.integer(entry, field.Key, 0, 0), maxAmount)}
		}
	}
	return size
}

// maxResourceKeys is more than any cluster has, so that the excess is still refused by name.
const maxResourceKeys = 16
