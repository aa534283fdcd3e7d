package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/report"
)

// books hold the totals over a run.
type books struct {
	digest    record.Digest
	decisions []report.Decision `checkpoint:"drop"`
	// launched and evicted count workers.
	launched, evicted int64
	// areas run up to Run.changedMs.
	areas      areas
	capacities []moment `checkpoint:"drop"`
}

// areas are integrals over time, in milliseconds.
type areas struct {
	used, capacity room
	// fairness is Jain's index, over the contestedMs in which a user with a guarantee has a topology.
	fairness, contestedMs float64
}

// change must come before each change that a report can show.
func (r *Run) change() { r.areas, r.changedMs = r.areasAt(r.nowMs), r.nowMs }

func (r *Run) areasAt(timeMs int64) areas {
	a, spanMs := r.areas, float64(timeMs-r.changedMs)
	if spanMs == 0 {
		return a
	}
	var used room
	var users []string
	held := map[string]float64{}
	for _, t := range r.topologies {
		if used.add(&t.assigned); t.alive() && r.plan.guarantees[t.user]["memory"] > 0 {
			if _, seen := held[t.user]; !seen {
				users = append(users, t.user)
			}
			held[t.user] += t.assigned[memory]
		}
	}
	for i := range used {
		a.used[i] += float64(used[i] * spanMs)
		a.capacity[i] += float64(r.capacity[i] * spanMs)
	}
	var sum, squares float64
	for _, user := range users {
		ratio := min(held[user]/r.plan.guarantees[user]["memory"], maxAmount)
		sum, squares = sum+ratio, squares+float64(ratio*ratio)
	}
	if squares > 0 {
		a.fairness += float64(float64(sum*sum) / float64(float64(len(users))*squares) * spanMs)
		a.contestedMs += spanMs
	}
	return a
}

func (r *Run) decide(d report.Decision) {
	d.TimeMs = r.nowMs
	r.digest.Mix(d.TimeMs)
	for _, text := range []string{string(d.Kind), d.App, d.By} {
		r.digest.MixText(text)
	}
	if r.options.ListDecisions {
		r.decisions = append(r.decisions, d)
	}
}

func (r *Run) decideOnLaunches(workers []*worker) {
	r.launched += int64(len(workers))
	for _, w := range workers {
		d := report.Decision{Kind: report.Launch, App: w.topology.name, Node: w.node.name, Port: w.port}
		if r.options.ListDecisions {
			d.Resources = r.named(w.charged.room())
		}
		r.decide(d)
		w.mixInto(&r.digest)
	}
}

func (w *worker) mixInto(d *record.Digest) {
	d.Mix(int64(w.node.index)<<32 | int64(w.port))
	for _, id := range slices.Sorted(slices.Values(w.executors)) {
		d.Mix(int64(w.topology.executors[id].first))
	}
}

// TakeDecisions returns those made since the last call, if the Options ask for a list.
func (r *Run) TakeDecisions() (decisions []report.Decision) {
	decisions, r.decisions = r.decisions, nil
	return decisions
}

// Containers counts the workers that have been started.
func (r *Run) Containers() int64 { return r.launched }
