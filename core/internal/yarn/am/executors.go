package am

import (
	"container/heap"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// executorMaster runs tasks in the slots of long-lived containers, as Spark and Tez do. YARN does not see these
// tasks, so they are simulated only when the AM is next called.
type executorMaster struct {
	pipeline
	spec *workload.Executors `checkpoint:"share"`
	// executors are in order of allocation. vacant lists those with a free slot, the next to get a task first.
	executors, vacant []*executor
	running           runningTasks
	// clockMs is how far the tasks have been simulated. readyMs is when the next stage's delay ends.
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
	m.advanceTo(nowMs)
	m.begin(nowMs)
	m.startTasks()
	turn = Turn{Done: m.isDone(nowMs), Advanced: m.advanced}
	m.advanced = false

	var idleMs int64
	needed := (m.backlog + int64(len(m.running)) + m.spec.Slots - 1) / m.spec.Slots
	held := int64(len(m.executors))
	reviewMs := m.demand.updateTarget(nowMs, needed, held)
	turn.Releases, idleMs = m.timedOut(nowMs)
	wanted := max(m.demand.target-held, 0)
	if wanted != app.Pending(0) {
		turn.Requests = []Request{{0, wanted}}
	}
	turn.NextMs = min(m.nextMs(), reviewMs, idleMs)
	return turn
}

// timedOut lists the idle executors to release, as Spark's ExecutorMonitor.timedOutExecutors does. It also returns
// when the next one may time out.
func (m *executorMaster) timedOut(nowMs int64) (idle []*cluster.Container, nextMs int64) {
	nextMs = cluster.Never
	if m.spec.Min == m.spec.Max {
		return nil, nextMs
	}
	for _, e := range m.executors {
		dueMs := e.idleMs + m.spec.IdleMs
		isSpare := int64(len(m.executors)-len(idle)) > m.demand.target
		switch {
		case e.busy > 0 || !isSpare && m.demand.isInitialized:
		case dueMs > nowMs:
			nextMs = min(nextMs, dueMs)
		case m.demand.isInitialized:
			idle = append(idle, e.container)
		default:
			m.demand.isInitialized, nextMs = true, nowMs
			return nil, nextMs
		}
	}
	return idle, nextMs
}

func (m *executorMaster) Granted(c *cluster.Container, nowMs int64) (durationMs int64, needsBeat bool) {
	m.advanceTo(nowMs)
	e := &executor{container: c, idleMs: nowMs}
	m.executors, m.vacant = append(m.executors, e), append(m.vacant, e)
	m.startTasks()
	return cluster.Never, true
}

func (m *executorMaster) Ended(c *cluster.Container, _ bool, nowMs int64) bool {
	m.advanceTo(nowMs)
	isGone := func(e *executor) bool { return e.container == c }
	m.executors, m.vacant = slices.DeleteFunc(m.executors, isGone), slices.DeleteFunc(m.vacant, isGone)
	m.running = slices.DeleteFunc(m.running, func(t runningTask) bool {
		if isGone(t.on) {
			m.lose(t.stage, t.task)
		}
		return isGone(t.on)
	})
	heap.Init(&m.running)
	m.startTasks()
	return true
}

func (m *executorMaster) nextMs() int64 {
	if len(m.running) > 0 {
		return min(m.running[0].endMs, m.readyMs)
	}
	return m.readyMs
}

// advanceTo ends and starts tasks up to nowMs. A free slot takes its next task at once, and does not wait for a
// heartbeat.
func (m *executorMaster) advanceTo(nowMs int64) {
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
		m.startTasks()
	}
	m.clockMs = nowMs
}

// startTasks starts the ready tasks, those of earlier stages first. The executors with a free slot take one each in
// turn.
func (m *executorMaster) startTasks() {
	m.backlog = 0
	m.readyMs = m.visitReady(m.clockMs, func(stage int) bool {
		m.demand.isInitialized = true
		for m.waiting(stage) > 0 && len(m.vacant) > 0 {
			e := m.vacant[0]
			e.busy++
			if e.busy < m.spec.Slots {
				m.vacant = append(m.vacant, e)
			}
			m.vacant = m.vacant[1:]
			task, durationMs := m.start(stage)
			endMs := m.clockMs + min(durationMs, cluster.Never-m.clockMs)
			heap.Push(&m.running, runningTask{endMs: endMs, serial: m.started, stage: stage, task: task, on: e})
			m.started++
		}
		m.backlog += m.waiting(stage)
		return m.waiting(stage) == 0
	})
	m.demand.noteBacklog(m.clockMs, m.backlog)
}

type runningTask struct {
	endMs int64
	// serial orders the tasks that end at the same time, by their start.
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
