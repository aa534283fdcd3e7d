package trace

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/jobs"
	"github.com/fairground-sim/fairground/core/internal/input/jsontree"
	"github.com/fairground-sim/fairground/core/internal/input/trace/draw"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxDraws limits the random numbers that one SYNTH file can need.
const maxDraws = 5_000_000

// synthReader reads the distributions from which SLS's generator draws jobs.
type synthReader struct {
	slsReader
	random                      draw.Source
	draws                       int64
	withReservation, shortTasks jobs.Occurrences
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
	seconds              distribution
	tasks                []synthTasks
	at                   scenario.Source
}

type synthTasks struct {
	kind                          string
	count, timeMs, memory, vcores distribution
}

// distribution is a constant, a mean with a deviation, or a list of values.
type distribution struct {
	mean, deviation float64
	isNormal        bool
	values          weighted[float64]
}

// IsSynth recognises the input of the simulator's synthetic load generator.
func IsSynth(file *format.File) bool { return file.HasJSONKey("job_classes", "num_jobs") }

// ReadSynth reads the distributions. The jobs are generated when the seed is known.
func ReadSynth(file *format.File, t *jobs.Trace) {
	s := &synthReader{}
	s.File = file
	s.Each("SYNTH file", func(root *jsontree.Value) bool {
		if t.MakeJobs != nil {
			s.Findings.Errorf(root.Source, "syntax", "a SYNTH file is one JSON object, and here is a second")
			return false
		}
		s.addNodes(root, "num_nodes", s.Int(root, "num_nodes", 0, 0)/max(s.Int(root, "nodes_per_rack", 1, 0), 1))
		count := s.Int(root, "num_jobs", jsontree.Required, 0)
		workloads := readWeighted(s, root, "workloads", "workload_weight", s.workload)
		if count > workload.MaxApps {
			s.Findings.Errorf(root.Get("num_jobs").Source, "limit",
				"num_jobs is over %d, which is the limit", workload.MaxApps)
		}
		own, err := strconv.ParseInt(strings.TrimSuffix(cmp.Or(root.String("rand_seed"), "0"), ".0"), 10, 64)
		if err != nil {
			s.Findings.Errorf(root.Get("rand_seed").Source, "bad-value",
				"rand_seed must be a whole number, not %s", format.Quote(root.String("rand_seed")))
		}
		t.IsSeeded = true
		t.MakeJobs = func(seed int64) {
			s.random = draw.New(own, seed)
			t.Jobs = s.generate(count, workloads)
		}
		return true
	})
	s.finish(t)
	s.withReservation.Warn(file.Findings, "not-modelled", "reservations are not generated, so this class's jobs run without one")
	s.shortTasks.Warn(file.Findings, "short-tasks", "SLS reads a task's time as milliseconds, so these tasks last under a second")
}

func readWeighted[T any](s *synthReader, parent *jsontree.Value, key, weightKey string, read func(*jsontree.Value) T) (list weighted[T]) {
	for _, entry := range parent.All(key) {
		list.choices = append(list.choices, read(entry))
		list.weights = list.weights.With(s.Float(entry, weightKey, jsontree.Required, 0))
	}
	if list.weights.Total() == 0 {
		s.Findings.Errorf(cmp.Or(parent.Get(key), parent).Source, "bad-value",
			"%s needs an entry with a %s above 0", key, weightKey)
	}
	return list
}

func (s *synthReader) workload(entry *jsontree.Value) synthWorkload {
	return synthWorkload{
		queue:   entry.String("queue_name"),
		classes: readWeighted(s, entry, "job_classes", "class_weight", s.class),
		starts: readWeighted(s, entry, "time_distribution", "weight", func(start *jsontree.Value) int64 {
			return min(s.Int(start, "time", jsontree.Required, 0), math.MaxInt32)
		}),
	}
}

func (s *synthReader) class(entry *jsontree.Value) synthClass {
	class := synthClass{
		name:     cmp.Or(entry.String("class_name"), "job"),
		user:     entry.String("user_name"),
		kindOfAM: s.kindOfAM(entry, "type"),
		at:       entry.Source,
	}
	if entry.Number("chance_of_reservation") > 0 || entry.Number("reservation", "val") > 0 {
		s.withReservation.Add(entry.Source)
	}
	if class.kindOfAM == streamAM {
		class.seconds = s.distribution(entry, "duration")
	}
	for _, task := range entry.All("tasks") {
		class.tasks = append(class.tasks, synthTasks{
			kind:   s.kindOfTask(task, "type", "execution_type", class.kindOfAM),
			count:  s.distribution(task, "count"),
			timeMs: s.distribution(task, "time"),
			memory: s.distribution(task, "max_memory"),
			vcores: s.distribution(task, "max_vcores"),
		})
	}
	if !entry.Has("tasks") {
		class.tasks = []synthTasks{s.oldTasks(entry, "map", jsontree.Required), s.oldTasks(entry, "reduce", 0)}
	}
	isShort := func(t synthTasks) bool { return t.timeMs.mean > 0 && t.timeMs.mean < 1000 }
	if slices.ContainsFunc(class.tasks, isShort) && class.kindOfAM != streamAM {
		s.shortTasks.Add(entry.Source)
	}
	return class
}

// oldTasks reads the form that has a pair of keys, _avg and _stddev, for each number.
func (s *synthReader) oldTasks(entry *jsontree.Value, kind string, fallback float64) synthTasks {
	pair := func(key string, fallback float64) distribution {
		return withDeviation(s.Float(entry, key+"_avg", fallback, 0), s.Float(entry, key+"_stddev", 0, 0))
	}
	s.kindOfTask(entry, "", kind+"_execution_type", "")
	return synthTasks{
		kind:   kind,
		count:  pair(kind[:1]+"tasks", fallback),
		timeMs: pair(kind[:1]+"time", fallback),
		memory: pair(kind+"_max_memory", 0),
		vcores: pair(kind+"_max_vcores", 0),
	}
}

// withDeviation keeps SLS's rule that a deviation of 0 is a sixth of the mean.
func withDeviation(mean, deviation float64) distribution {
	if mean == 0 {
		return distribution{}
	}
	return distribution{mean: mean, deviation: cmp.Or(deviation, mean/6)}
}

func (s *synthReader) distribution(parent *jsontree.Value, key string) (read distribution) {
	entry := parent.Get(key)
	switch {
	case entry.Has("discrete"):
		weights := entry.All("weights")
		// An item of a list has no key, so it is given one for the messages.
		item := func(value *jsontree.Value, key string) float64 {
			named := &yamltree.Node{Kind: yamltree.Scalar, Key: key, Text: value.Text, Source: value.Source}
			return s.Float(&jsontree.Value{Kind: yamltree.Map, Items: []*yamltree.Node{named}}, key, 0, 0)
		}
		for i, value := range entry.All("discrete") {
			weight := 1.0
			if i < len(weights) {
				weight = item(weights[i], "a weight")
			}
			read.values = weighted[float64]{append(read.values.choices, item(value, "a value")), read.values.weights.With(weight)}
		}
		if read.values.weights.Total() == 0 || weights != nil && len(weights) != len(read.values.choices) {
			s.Findings.Errorf(entry.Source, "bad-value",
				"%s needs one weight for each discrete value, and one of them above 0", key)
		}
	case !entry.Has("val"):
		s.Findings.Errorf(cmp.Or(entry, parent).Source, "missing-key",
			`%s must be given, as {"val": …} or {"discrete": […]}`, key)
	case entry.Has("std"):
		read = withDeviation(s.Float(entry, "val", 0, 0), s.Float(entry, "std", 0, 0))
		dist := cmp.Or(entry.String("dist"), "LOGNORM")
		read.isNormal = dist == "NORM"
		if !read.isNormal && dist != "LOGNORM" {
			s.Findings.Errorf(entry.Source, "bad-value", "dist must be LOGNORM or NORM, not %s", format.Quote(dist))
		}
	default:
		read.mean = s.Float(entry, "val", 0, 0)
	}
	return read
}
