package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
)

// happen applies the next of the timeline. Only a submission brings on a round at once.
func (r *Run) happen() {
	h := &r.plan.timeline[r.happened]
	r.change()
	r.happened, r.version, r.generics = r.happened+1, r.version+1, h.generics
	switch h.kind {
	case addNodes:
		for _, s := range r.plan.supervisors[h.target:][:h.count] {
			r.nodes = append(r.nodes, &node{supervisor: s, index: len(r.nodes), present: true, free: s.capacity})
		}
		r.resize()
	case removeNode, drainNode:
		switch n := r.nodes[h.target]; {
		case !n.present:
			r.ignore(h, n.name+" is not in the cluster")
		case h.kind == removeNode:
			r.lose(n)
		default:
			n.blacklisted = true
		}
		r.resize()
	case killTopology:
		if h.target < 0 {
			r.ignore(h, "that topology has not been submitted")
		} else if t := r.topologies[h.target]; !t.alive() {
			r.ignore(h, t.name+" is not alive")
		} else {
			r.kill(t)
		}
	case submitTopology:
		r.submit(r.plan.submissions[h.target])
	}
}

func (r *Run) ignore(h *happening, cause string) {
	r.findings.Warnf(h.source, "event-ignored", "at %s, %s, so the event does nothing", r.dated(h.atMs), cause)
}

// dated writes a moment of the run, with its clock time if that is known.
func (r *Run) dated(timeMs int64) string {
	return report.Start(r.plan.scenario.Start).Dated(textfmt.Time(timeMs), timeMs)
}

// resize follows a change to the nodes. Storm blacklists a host, with all its supervisors.
func (r *Run) resize() {
	blacklisted := map[string]bool{}
	for _, n := range r.nodes {
		if n.blacklisted {
			blacklisted[n.host] = true
		}
	}
	r.layout, r.capacity = nil, room{}
	for _, n := range r.nodes {
		if n.blacklisted = blacklisted[n.host]; n.present {
			r.capacity.add(&n.capacity)
		}
	}
	r.capacities = remember(r.capacities, moment{atMs: r.nowMs, used: r.capacity})
	r.spend(len(r.nodes) * costPerRank)
}

func (r *Run) lose(n *node) {
	lost := slices.Clone(n.workers)
	r.stop(lost)
	n.present = false
	for _, t := range r.topologies {
		if !slices.ContainsFunc(lost, func(w *worker) bool { return w.topology == t }) {
			continue
		}
		r.assign(t, slices.DeleteFunc(t.workers, func(w *worker) bool { return w.node == n }))
		// Storm's status stays as it was until the next round.
		t.verdict = verdict{status: t.verdict.status, reason: report.Reason{
			Code: report.NextRound, Message: "it lost its workers on " + n.name + ", and waits for the next round, at " + r.dated(r.tickMs),
		}}
	}
}

func (r *Run) kill(t *topology) {
	r.stop(t.workers)
	t.finishMs = r.nowMs
	r.assign(t, nil)
	t.verdict = because(report.KilledByEvent, "an event killed it at %s", r.dated(r.nowMs))
	r.decide(report.Decision{Kind: report.End, App: t.name, State: report.Killed})
}

func (r *Run) submit(s *submission) {
	t := &topology{submission: s, startMs: Never, finishMs: Never}
	r.topologies = append(r.topologies, t)
	if s.refusal != nil {
		t.verdict = *s.refusal
		r.decide(report.Decision{Kind: report.Reject, App: t.name})
		return
	}
	r.decide(report.Decision{Kind: report.Admit, App: t.name})
	if r.assign(t, nil); t.scheduled() {
		t.verdict.status = "Fully Scheduled"
	}
	r.beginRound()
}
