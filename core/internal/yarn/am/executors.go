package am

import (
	"container/heap"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// executorMaster runs tasks in the slots of containers that stay, as Spark and Tez do.
// YARN sees nothing of the tasks, so they are played only when the AM is next called.
type executorMaster struct {
	pipeline
	spec *workload.Executors `checkpoint:"share"`
	// executors are in order of allocation. Those with a free slot take turns in vacant.
	executors, vacant []*executor
	running           runningTasks
	// clockMs is how far the tasks have been played, and readyMs when the next stage's delay ends.
	clockMs, readyMs int64
	// backlog counts the tasks that could start if there were slots.
	backlog  int64
	started  int64
	advanced bool
	demand   demand
}

type executor struct {
	container *cluster.Container
	busy      int64
	// idleMs is when it last became idle.
	idleMs int64
}

func (m *executorMaster) Restart() { m.demand = newDemand(m.spec) }

func (m *executorMaster) Beat(app *cluster.App, nowMs int64) (turn Turn) {
	m.play(nowMs)
	m.begin(nowMs)
	m.dispatch()
	turn = Turn{Done: m.isDone(nowMs), Advanced: m.advanced}
	m.advanced = false

	var idleMs int64
	needed := (m.backlog + int64(len(m.running)) + m.spec.Slots - 1) / m.spec.Slots
	held := int64(len(m.executors))
	reviewMs := m.demand.review(nowMs, needed, held)
	turn.Releases, idleMs = m.idlers(nowMs)
	if wanted := max(m.demand.target-held, 0); wanted != app.Pending(0) {
		turn.Requests = []Request{{0, wanted}}
	}
	turn.NextMs = min(m.nextMs(), reviewMs, idleMs)
	return turn
}

// idlers lists the executors to give back, and returns when there may next be one.
func (m *executorMaster) idlers(nowMs int64) (idle []*cluster.Container, nextMs int64) {
	nextMs = cluster.Never
	if m.spec.Min == m.spec.Max {
		return nil, nextMs
	}
	for _, e := range m.executors {
		dueMs := e.idleMs + m.spec.IdleMs
		switch isSpare := int64(len(m.executors)-len(idle)) > m.demand.target; {
		case e.busy > 0 || !isSpare && m.demand.isLive:
		case dueMs > nowMs:
			nextMs = min(nextMs, dueMs)
		case m.demand.isLive:
			idle = append(idle, e.container)
		default:
			m.demand.isLive, nextMs = true, nowMs
			return nil, nextMs
		}
	}
	return idle, nextMs
}

func (m *executorMaster) Granted(c *cluster.Container, nowMs int64) (durationMs int64, news bool) {
	m.play(nowMs)
	e := &executor{container: c, idleMs: nowMs}
	m.executors, m.vacant = append(m.executors, e), append(m.vacant, e)
	m.dispatch()
	return cluster.Never, true
}

func (m *executorMaster) Ended(c *cluster.Container, _ bool, nowMs int64) bool {
	m.play(nowMs)
	isGone := func(e *executor) bool { return e.container == c }
	m.executors, m.vacant = slices.DeleteFunc(m.executors, isGone), slices.DeleteFunc(m.vacant, isGone)
	m.running = slices.DeleteFunc(m.running, func(t runningTask) bool {
		if isGone(t.on) {
			m.lose(t.stage, t.task)
		}
		return isGone(t.on)
	})
	heap.Init(&m.running)
	m.dispatch()
	return true
}

func (m *executorMaster) nextMs() int64 {
	if len(m.running) > 0 {
		return min(m.running[0].endMs, m.readyMs)
	}
	return m.readyMs
}

// play ends and starts tasks up to nowMs. A slot takes its next task at once, not at a beat.
func (m *executorMaster) play(nowMs int64) {
	for m.begun && m.nextMs() <= nowMs {
		m.clockMs = m.nextMs()
		for len(m.running) > 0 && m.running[0].endMs <= m.clockMs {
			t := heap.Pop(&m.running).(runningTask)
			if t.on.busy == m.spec.Slots {
				m.vacant = append(m.vacant, t.on)
			}
			t.on.busy--
			t.on.idleMs, m.advanced = m.clockMs, true
			m.complete(t.stage, m.clockMs)
		}
		m.dispatch()
	}
	m.clockMs = nowMs
}

// dispatch deals the ready tasks, earlier stages first, one to each vacant executor in turn.
func (m *executorMaster) dispatch() {
	m.backlog = 0
	m.readyMs = m.serve(m.clockMs, func(stage int) bool {
		m.demand.isLive = true
		for m.waiting(stage) > 0 && len(m.vacant) > 0 {
			e := m.vacant[0]
			if e.busy++; e.busy < m.spec.Slots {
				m.vacant = append(m.vacant, e)
			}
			m.vacant = m.vacant[1:]
			task, durationMs := m.start(stage)
			heap.Push(&m.running, runningTask{m.clockMs + min(durationMs, cluster.Never-m.clockMs), m.started, stage, task, e})
			m.started++
		}
		m.backlog += m.waiting(stage)
		return m.waiting(stage) == 0
	})
	m.demand.noteBacklog(m.clockMs, m.backlog)
}

type runningTask struct {
	endMs int64
	// serial orders the tasks that end together, as they started.
	serial int64
	stage  int
	task   int64
	on     *executor
}

// runningTasks is a heap, with the first to end on top.
type runningTasks []runningTask

func (r runningTasks) Len() int { return len(r) }
func (r runningTasks) Less(i, j int) bool {
	return r[i].endMs < r[j].endMs || r[i].endMs == r[j].endMs && r[i].serial < r[j].serial
}
func (r runningTasks) Swap(i, j int) { r[i], r[j] = r[j], r[i] }
func (r *runningTasks) Push(t any)   { *r = append(*r, t.(runningTask)) }

func (r *runningTasks) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}
