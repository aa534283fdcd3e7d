package input

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/draw"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxDraws bounds the stages and task times that one SYNTH file can have drawn.
const maxDraws = 5_000_000

// synthReader reads the distributions from which SLS's generator draws jobs.
type synthReader struct {
	slsReader
	random              draw.Source
	draws               int64
	reserving, fleeting omissions
}

// weighted is a list from which one is picked by weight.
type weighted[T any] struct {
	choices []T
	weights draw.Weights
}

type synthWorkload struct {
	queue   string
	classes weighted[synthClass]
	// starts are in seconds. A job comes between the one that is picked and the next.
	starts weighted[int64]
}

type synthClass struct {
	name, user, kindOfAM string
	seconds              sample
	tasks                []synthTasks
	at                   scenario.Source
}

type synthTasks struct {
	kind                          string
	count, timeMs, memory, vcores sample
}

// sample is a constant, a distribution with a deviation, or a list of values.
type sample struct {
	mean, deviation float64
	isNormal        bool
	values          weighted[float64]
}

func (l *loader) readSynth(t *trace, text []byte) {
	s := &synthReader{slsReader: slsReader{loader: l}}
	l.eachRecord(t, text, "SYNTH file", func(root *reply) bool {
		if t.complete != nil {
			l.findings.Errorf(root.Source, "syntax", "a SYNTH file is one JSON object, and here is a second")
			return false
		}
		s.addNodes(root, "num_nodes", l.integer(root, "num_nodes", 0, 0)/max(l.integer(root, "nodes_per_rack", 1, 0), 1))
		jobs, workloads := l.integer(root, "num_jobs", required, 0), readWeighted(s, root, "workloads", "workload_weight", s.workload)
		if jobs > workload.MaxApps {
			l.findings.Errorf(root.get("num_jobs").Source, "limit", "num_jobs is over %d, which is the limit", workload.MaxApps)
		}
		own, err := strconv.ParseInt(strings.TrimSuffix(cmp.Or(root.text("rand_seed"), "0"), ".0"), 10, 64)
		if err != nil {
			l.findings.Errorf(root.get("rand_seed").Source, "bad-value", "rand_seed must be a whole number, not %s", quoted(root.text("rand_seed")))
		}
		t.seeded = true
		t.complete = func(seed int64) {
			s.random = draw.New(own, seed)
			t.jobs = s.generate(jobs, workloads)
		}
		return true
	})
	s.finish(t)
	l.warnOf(&s.reserving, "not-modelled", "reservations are not drawn, so this class's jobs run without one")
	l.warnOf(&s.fleeting, "short-tasks", "SLS takes a task's time for milliseconds, so these tasks last under a second")
}

func readWeighted[T any](s *synthReader, parent *reply, key, weightKey string, read func(*reply) T) (list weighted[T]) {
	for _, entry := range parent.all(key) {
		list.choices, list.weights = append(list.choices, read(entry)), list.weights.With(s.figure(entry, weightKey, required, 0))
	}
	if list.weights.Total() == 0 {
		s.findings.Errorf(cmp.Or(parent.get(key), parent).Source, "bad-value", "%s needs an entry with a %s above 0", key, weightKey)
	}
	return list
}

func (s *synthReader) workload(entry *reply) synthWorkload {
	return synthWorkload{
		queue: entry.text("queue_name"), classes: readWeighted(s, entry, "job_classes", "class_weight", s.class),
		starts: readWeighted(s, entry, "time_distribution", "weight", func(start *reply) int64 { return min(s.integer(start, "time", required, 0), math.MaxInt32) }),
	}
}

func (s *synthReader) class(entry *reply) synthClass {
	class := synthClass{name: cmp.Or(entry.text("class_name"), "job"), user: entry.text("user_name"), kindOfAM: s.kindOfAM(entry, "type"), at: entry.Source}
	if entry.number("chance_of_reservation") > 0 || entry.number("reservation", "val") > 0 {
		s.reserving.add(entry.Source)
	}
	if class.kindOfAM == streamAM {
		class.seconds = s.sample(entry, "duration")
	}
	for _, task := range entry.all("tasks") {
		class.tasks = append(class.tasks, synthTasks{
			s.kindOfTask(task, "type", "execution_type", class.kindOfAM),
			s.sample(task, "count"), s.sample(task, "time"), s.sample(task, "max_memory"), s.sample(task, "max_vcores"),
		})
	}
	if !entry.has("tasks") {
		class.tasks = []synthTasks{s.oldTasks(entry, "map", required), s.oldTasks(entry, "reduce", 0)}
	}
	if slices.ContainsFunc(class.tasks, func(t synthTasks) bool { return t.timeMs.mean > 0 && t.timeMs.mean < 1000 }) && class.kindOfAM != streamAM {
		s.fleeting.add(entry.Source)
	}
	return class
}

// oldTasks reads the form that has a pair of keys for each figure.
func (s *synthReader) oldTasks(entry *reply, kind string, usual float64) synthTasks {
	pair := func(key string, usual float64) sample {
		return spread(s.figure(entry, key+"_avg", usual, 0), s.figure(entry, key+"_stddev", 0, 0))
	}
	s.kindOfTask(entry, "", kind+"_execution_type", "")
	return synthTasks{kind, pair(kind[:1]+"tasks", usual), pair(kind[:1]+"time", usual), pair(kind+"_max_memory", 0), pair(kind+"_max_vcores", 0)}
}

// spread keeps SLS's rule that a deviation of 0 is a sixth of the mean.
func spread(mean, deviation float64) sample {
	if mean == 0 {
		return sample{}
	}
	return sample{mean: mean, deviation: cmp.Or(deviation, mean/6)}
}

func (s *synthReader) sample(parent *reply, key string) (read sample) {
	switch entry := parent.get(key); {
	case entry.has("discrete"):
		weights := entry.all("weights")
		bare := func(value *reply, key string) float64 {
			return s.figure(&reply{Kind: yamltree.Map, Items: []*yamltree.Node{{Kind: yamltree.Scalar, Key: key, Text: value.Text, Source: value.Source}}}, key, 0, 0)
		}
		for i, value := range entry.all("discrete") {
			weight := 1.0
			if i < len(weights) {
				weight = bare(weights[i], "a weight")
			}
			read.values = weighted[float64]{append(read.values.choices, bare(value, "a value")), read.values.weights.With(weight)}
		}
		if read.values.weights.Total() == 0 || weights != nil && len(weights) != len(read.values.choices) {
			s.findings.Errorf(entry.Source, "bad-value", "%s needs one weight for each discrete value, and one of them above 0", key)
		}
	case !entry.has("val"):
		s.findings.Errorf(cmp.Or(entry, parent).Source, "missing-key", `%s must be given, as {"val": …} or {"discrete": […]}`, key)
	case entry.has("std"):
		read = spread(s.figure(entry, "val", 0, 0), s.figure(entry, "std", 0, 0))
		dist := cmp.Or(entry.text("dist"), "LOGNORM")
		if read.isNormal = dist == "NORM"; !read.isNormal && dist != "LOGNORM" {
			s.findings.Errorf(entry.Source, "bad-value", "dist must be LOGNORM or NORM, not %s", quoted(dist))
		}
	default:
		read.mean = s.figure(entry, "val", 0, 0)
	}
	return read
}

// roll draws a whole number from least up.
func (s *synthReader) roll(from sample, least int64) int64 {
	const pauseEvery = 1 << 12
	if s.draws++; s.draws%pauseEvery == 0 && s.Pause != nil {
		s.Pause()
	}
	value := from.mean
	switch {
	case from.values.choices != nil:
		value = from.values.choices[s.random.Pick(from.values.weights)]
	case from.isNormal:
		value = s.random.Normal(from.mean, from.deviation)
	case from.deviation > 0:
		value = s.random.LogNormal(from.mean, from.deviation)
	}
	return max(int64(math.Round(min(max(value, 0), math.MaxInt32))), least)
}

func (s *synthReader) generate(count int64, workloads weighted[synthWorkload]) (jobs []scenario.App) {
	for range count {
		w := &workloads.choices[s.random.Pick(workloads.weights)]
		i := s.random.Pick(w.starts.weights)
		from, to := w.starts.choices[i], w.starts.choices[min(i+1, len(w.starts.choices)-1)]
		second := from + int64(s.random.Uniform()*float64(max(to-from, 0)))
		class := &w.classes.choices[s.random.Pick(w.classes.weights)]
		jobs = append(jobs, scenario.App{Name: class.name, User: class.user, Queue: w.queue, Submit: scenario.Duration(second * 1000), Tasks: s.stages(class), Source: class.at})
		if s.draws > maxDraws {
			s.findings.Errorf(class.at, "limit", "the jobs need more than %d random figures, which is the limit", maxDraws)
			return nil
		}
	}
	slices.SortStableFunc(jobs, func(a, b scenario.App) int { return cmp.Compare(a.Submit, b.Submit) })
	for i := range jobs {
		jobs[i].Name += fmt.Sprintf("_%06d", i)
	}
	return jobs
}

// stages draws a size once for each kind of task, and a time for each task.
func (s *synthReader) stages(class *synthClass) []scenario.Stage {
	var tasks []listedTask
	streamMs := 1000 * s.roll(class.seconds, 0)
	for _, spec := range class.tasks {
		task := listedTask{kind: spec.kind, size: containerSize(s.roll(spec.memory, mibInGiB), s.roll(spec.vcores, 1)), priority: mapPriority, at: class.at}
		for left := s.roll(spec.count, 0); left > 0 && s.draws <= maxDraws; left-- {
			task.durations = append(task.durations, scenario.Duration(max(s.roll(spec.timeMs, 1), streamMs)))
		}
		tasks = append(tasks, task)
	}
	return gatherStages(tasks, class.kindOfAM == mapReduceAM)
}
