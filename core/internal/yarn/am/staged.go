package am

import "github.com/fairground-sim/fairground/core/internal/yarn/cluster"

// stagedMaster runs each task in a container of its own, as MapReduce does.
type stagedMaster struct{ pipeline }

func (m *stagedMaster) Restart() {
	for i := range m.stages {
		if m.begun && m.progress[i].awaited == 0 && m.waiting(i) > 0 {
			m.markDue(i)
		}
	}
}

func (m *stagedMaster) Beat(_ *cluster.App, nowMs int64) (turn Turn) {
	m.begin(nowMs)
	turn.NextMs = m.visitReady(nowMs, func(stage int) bool {
		count := m.waiting(stage)
		if count > 0 {
			turn.Requests = append(turn.Requests, Request{stage, count})
		}
		return true
	})
	turn.Done = m.isDone(nowMs)
	return turn
}

func (m *stagedMaster) Granted(c *cluster.Container, _ int64) (durationMs int64, needsBeat bool) {
	c.Task, durationMs = m.start(c.Ask.Stage)
	return durationMs, false
}

func (m *stagedMaster) Ended(c *cluster.Container, completed bool, nowMs int64) bool {
	if completed {
		return m.complete(c.Ask.Stage, nowMs)
	}
	m.lose(c.Ask.Stage, c.Task)
	return true
}

func (m *stagedMaster) ToCome(stage int) int64 { return m.waiting(stage) }
