package trace

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/input/jobs"
	"github.com/fairground-sim/fairground/core/scenario"
)

// drawFrom draws a whole number that is not below least.
func (s *synthReader) drawFrom(from distribution, least int64) int64 {
	const pauseEvery = 1 << 12
	s.draws++
	if s.draws%pauseEvery == 0 {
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

func (s *synthReader) generate(count int64, workloads weighted[synthWorkload]) (apps []scenario.App) {
	for range count {
		w := &workloads.choices[s.random.Pick(workloads.weights)]
		i := s.random.Pick(w.starts.weights)
		from, to := w.starts.choices[i], w.starts.choices[min(i+1, len(w.starts.choices)-1)]
		second := from + int64(s.random.Uniform()*float64(max(to-from, 0)))
		class := &w.classes.choices[s.random.Pick(w.classes.weights)]
		apps = append(apps, scenario.App{
			Name: class.name, User: class.user, Queue: w.queue, Source: class.at,
			Submit: scenario.Duration(second * 1000), Tasks: s.stages(class),
		})
		if s.draws > maxDraws {
			s.Findings.Errorf(class.at, "limit", "the jobs need more than %d random numbers, which is the limit", maxDraws)
			return nil
		}
	}
	slices.SortStableFunc(apps, func(a, b scenario.App) int { return cmp.Compare(a.Submit, b.Submit) })
	for i := range apps {
		apps[i].Name += fmt.Sprintf("_%06d", i)
	}
	return apps
}

// stages draws a size once for each kind of task, and a time for each task.
func (s *synthReader) stages(class *synthClass) []scenario.Stage {
	var tasks []jobs.Task
	streamMs := 1000 * s.drawFrom(class.seconds, 0)
	for _, spec := range class.tasks {
		size := jobs.Size(s.drawFrom(spec.memory, jobs.GiB), s.drawFrom(spec.vcores, 1))
		task := jobs.Task{Kind: spec.kind, Size: size, Priority: jobs.MapPriority, Source: class.at}
		for left := s.drawFrom(spec.count, 0); left > 0 && s.draws <= maxDraws; left-- {
			task.Durations = append(task.Durations, scenario.Duration(max(s.drawFrom(spec.timeMs, 1), streamMs)))
		}
		tasks = append(tasks, task)
	}
	return jobs.Stages(tasks, class.kindOfAM == mapReduceAM)
}
