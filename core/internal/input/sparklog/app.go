package sparklog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	// startUpMs is the most that a driver is taken to need before its first executor. The rest was queueing.
	startUpMs = 15_000
	// firstBeatMs passes between an AM's start and its first beat, from which delays count.
	firstBeatMs = 1000
	// mostLeaders keeps the edges linear in the stages where very many jobs run at once.
	mostLeaders = 64
)

// App returns the application, whose Submit counts from 1970, and the time of
// its last event. It returns nil if the log has no start.
func (l *Log) App() (app *scenario.App, lastMs int64) {
	if l.start == nil {
		return nil, 0
	}
	slices.SortStableFunc(l.executors, func(a, b event) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	startMs := l.start.Timestamp
	app = &scenario.App{
		Name: cmp.Or(l.start.AppID, l.start.AppName, "spark"), User: l.start.User, Submit: scenario.Duration(startMs),
		Observed: &scenario.Observed{}, Source: l.at,
	}
	l.configure(app)
	if l.endMs >= startMs {
		app.Observed.Elapsed = new(scenario.Duration(l.endMs - startMs))
	} else {
		l.findings.Warnf(l.at, "still-running", "the log has no end, so the app is replayed up to its last event")
	}
	if l.profiled {
		l.findings.Warnf(l.at, "not-modelled", "resource profiles of single stages are not modelled, so all executors have the app's own size")
	}
	stages, originMs := l.ranStages(), startMs+firstBeatMs
	if len(l.executors) > 0 {
		joinedMs := max(l.executors[0].Timestamp, startMs)
		if app.Observed.Wait = new(scenario.Duration(joinedMs - startMs)); len(stages) > 0 {
			joinedMs = min(joinedMs, stages[0].submitMs)
		}
		if !l.isLocal() {
			originMs += max(joinedMs-startMs-startUpMs, 0)
		}
	}
	app.Tasks = chain(append(stages, &stage{stageKey: stageKey{id: -1}, submitMs: l.lastMs, endMs: l.lastMs, at: l.at}), originMs)
	return app, l.lastMs
}

// ranStages lists those with a task, in order of submission.
func (l *Log) ranStages() []*stage {
	stages := slices.DeleteFunc(slices.Collect(maps.Values(l.stages)), func(s *stage) bool { return s.tasks == nil })
	for _, s := range stages {
		slices.SortStableFunc(s.tasks, func(a, b task) int { return cmp.Or(cmp.Compare(a.launchMs, b.launchMs), cmp.Compare(a.id, b.id)) })
		s.submitMs = min(cmp.Or(s.submitMs, maxTimeMs), s.tasks[0].launchMs)
	}
	slices.SortFunc(stages, func(a, b *stage) int {
		return cmp.Or(cmp.Compare(a.submitMs, b.submitMs), cmp.Compare(a.id, b.id), cmp.Compare(a.attempt, b.attempt))
	})
	return stages
}

func (s *stage) name() string {
	if s.tasks == nil {
		return "end"
	} else if s.attempt > 0 {
		return fmt.Sprintf("stage-%d.%d", s.id, s.attempt)
	}
	return fmt.Sprint("stage-", s.id)
}

// chain orders the stages. One whose parents ran follows them. The log does not
// say why the driver submitted any other when it did, so that one is taken to
// follow all that had ended by then, after the same pause.
func chain(stages []*stage, originMs int64) (chained []scenario.Stage) {
	byEnd := slices.Clone(stages)
	slices.SortStableFunc(byEnd, func(a, b *stage) int { return cmp.Compare(a.endMs, b.endMs) })
	var latest []*stage // those that have ended, and that no other of them follows
	leadersOf, ended := map[*stage][]*stage{}, map[int]*stage{}
	for _, s := range stages {
		for ; byEnd[0].endMs <= s.submitMs; byEnd = byEnd[1:] {
			leaders, isSubmitted := leadersOf[byEnd[0]]
			if !isSubmitted {
				break
			}
			latest = slices.DeleteFunc(latest, func(earlier *stage) bool { return slices.Contains(leaders, earlier) })
			latest, ended[byEnd[0].id] = append(latest[max(len(latest)+1-mostLeaders, 0):], byEnd[0]), byEnd[0]
		}
		leaders := s.ownLeaders(ended)
		if leaders == nil {
			leaders = slices.Clone(latest)
		}
		leadersOf[s] = leaders
		chained = append(chained, s.after(leaders, originMs))
	}
	return chained
}

// ownLeaders is nil unless the last of the stage's parents ended just before it.
// Parents that an earlier job ran, and whose output is used again, explain nothing.
func (s *stage) ownLeaders(ended map[int]*stage) (parents []*stage) {
	const promptMs = 1000
	for _, id := range s.parents {
		if parent := ended[id]; parent != nil {
			parents = append(parents, parent)
		}
	}
	if !slices.ContainsFunc(parents, func(parent *stage) bool { return s.submitMs-parent.endMs <= promptMs }) {
		return nil
	}
	return parents
}

func (s *stage) after(leaders []*stage, originMs int64) scenario.Stage {
	made := scenario.Stage{Name: s.name(), Source: s.at}
	if len(leaders) > 0 {
		originMs = 0
	}
	for _, leader := range leaders {
		made.After, originMs = append(made.After, leader.name()), max(originMs, leader.endMs)
	}
	if made.Delay = scenario.Duration(max(s.submitMs-originMs, 0)); s.tasks == nil {
		made.Count = new(0)
	}
	for _, t := range s.tasks {
		made.Durations = append(made.Durations, scenario.Duration(t.finishMs-t.launchMs))
	}
	return made
}
