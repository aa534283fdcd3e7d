// Package storm is a twin of Storm's Resource Aware Scheduler, and of as much of
// Nimbus as decides what that scheduler sees. NewPlan reads a scenario, and a Run
// plays it in virtual time. docs/reference/storm.md gives the rules.
package storm

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Never is a time that is not reached.
const Never = math.MaxInt64

// Effort is counted in looks at a slot.
const (
	costPerRank   = 4
	costPerWorker = 12
	// effortPerWork makes a Step's unit about that of a YARN heartbeat.
	effortPerWork = 20
	// effortPerPause is a few milliseconds under wazero.
	effortPerPause = 20_000
)

// Options say how to run.
type Options struct {
	// UntilMs ends the run. With Never, it ends when nothing more can change.
	UntilMs int64
	// EveryRound runs even the rounds and turns that can change nothing.
	EveryRound    bool
	ListDecisions bool
	// Pause is called every few milliseconds of a turn.
	Pause func()
}

// Run is the whole state of a run, which package checkpoint can copy.
type Run struct {
	plan     *Plan   `checkpoint:"share"`
	options  Options `checkpoint:"share"`
	findings *finding.List
	// nodes and topologies are those that have arrived, in that order.
	nodes      []*node
	topologies []*topology
	layout     *layout `checkpoint:"drop"`
	// capacity sums the nodes present, and generics counts the generic resources met.
	capacity room
	generics int

	// nowMs is the time of the last happening or round, and changedMs that of the last change.
	nowMs, changedMs int64
	// happened counts the Plan's timeline, and tickMs is when the next periodic round is due.
	happened int
	tickMs   int64
	// order is that of the round under way, less the topologies that have had their turn.
	order []*topology
	// version counts the changes to nodes and assignments. The last round began at roundVersion.
	version, roundVersion int
	// seen holds the assignments with which rounds have begun since the timeline ended.
	seen map[record.Digest]bool
	done bool

	effort, pausedAt int
	rounds           int64
	// plugins is nil in a run without any.
	plugins *plugins
	books
}

// NewRun returns a run at time zero, with the initial nodes in the cluster.
func NewRun(plan *Plan, findings *finding.List, options Options) *Run {
	r := &Run{plan: plan, options: options, findings: findings, tickMs: plan.roundMs, seen: map[record.Digest]bool{}}
	r.digest = record.EmptyDigest
	r.happen()
	return r
}

func (r *Run) spend(effort int) {
	if r.effort += effort; r.effort-r.pausedAt > effortPerPause {
		r.pausedAt = r.effort
		r.options.Pause()
	}
}

// Step does about that much work, and reports whether the run has ended. It does not cut a topology's turn short.
func (r *Run) Step(work int) (done bool, _ error) {
	for limit := r.effort + min(work, math.MaxInt32)*effortPerWork; r.effort < limit && !r.done; r.spend(1) {
		if len(r.order) > 0 {
			r.giveTurn()
		} else {
			r.advance()
		}
	}
	return r.done, r.pluginFailure()
}

// advance does the next thing that is due. A round that changed nothing would be
// followed by others like it, so none is run until something happens.
func (r *Run) advance() {
	nextMs, tickMs := int64(Never), r.tickMs
	if r.happened < len(r.plan.timeline) {
		nextMs = r.plan.timeline[r.happened].atMs
	}
	openEnded := nextMs == Never && r.options.UntilMs == Never
	awaitsPlugins := r.awaitsPlugins()
	if r.version == r.roundVersion && !awaitsPlugins && (openEnded || !r.options.EveryRound) {
		tickMs = Never
	}
	switch dueMs := min(nextMs, tickMs); {
	case dueMs == Never || dueMs > r.options.UntilMs:
		r.done = true
	case nextMs <= tickMs:
		period := r.plan.roundMs
		r.nowMs, r.tickMs = nextMs, max(r.tickMs, (nextMs+period-1)/period*period)
		r.happen()
	case openEnded && !awaitsPlugins && r.repeats():
		r.findings.Warnf(scenario.Source{}, "never-settles", "the run was stopped because Storm would evict and place the same topologies in every round from here on; set an end time to see more")
		r.done = true
	default:
		r.nowMs, r.tickMs = tickMs, tickMs+r.plan.roundMs
		r.rounds++
		r.beginRound()
	}
}

// repeats reports whether an earlier round began with the same assignments.
func (r *Run) repeats() bool {
	state := record.EmptyDigest
	for _, t := range r.topologies {
		state.MixText(t.id)
		for _, w := range t.workers {
			w.mixInto(&state)
		}
		r.spend(t.placed)
	}
	seen := r.seen[state]
	r.seen[state] = true
	return seen
}

func (r *Run) beginRound() {
	stale := r.version != r.roundVersion
	r.roundVersion = r.version
	if !slices.ContainsFunc(r.topologies, func(t *topology) bool { return t.alive() && !t.scheduled() }) {
		r.spend(len(r.topologies))
		return
	}
	for _, t := range r.topologies {
		if stale && !r.plan.exact {
			r.reload(t)
		}
	}
	if r.sharing() {
		r.reshare(stale)
	}
	r.order = r.prioritise()
}

// giveTurn lets the next topology in the order place what it lacks.
func (r *Run) giveTurn() {
	t := r.order[0]
	if r.order = r.order[1:]; t.scheduled() {
		return
	}
	u := turn{run: r, topology: t}
	circumstances := record.EmptyDigest
	circumstances.Mix(int64(r.version))
	for _, other := range r.order {
		if len(other.workers) > 0 {
			u.below = append(u.below, other)
			circumstances.MixText(other.id)
		}
	}
	if r.spend(len(r.order)); t.futile == circumstances && r.skipsTurn(t) {
		return
	}
	v, started, victims := u.take()
	if v.status != t.verdict.status || v.reason != t.verdict.reason {
		r.change()
	}
	t.verdict, t.futile = v, circumstances
	for _, victim := range victims {
		r.evicted += int64(len(victim.workers))
		r.assign(victim, nil)
		r.decide(report.Decision{Kind: report.Evict, App: victim.name, By: t.name})
		victim.evictions, victim.lastEvictedBy, victim.verdict = victim.evictions+1, t.name, verdict{status: victim.verdict.status}
		victim.evictedAtMs = append(victim.evictedAtMs, r.nowMs)
		victim.evictedBy, t.evicted = addName(victim.evictedBy, t.name), addName(t.evicted, victim.name)
	}
	if len(started) > 0 {
		r.assign(t, append(t.workers, started...))
		r.decideOnLaunches(started)
	}
}

func (r *Run) currentLayout() *layout {
	if r.layout == nil {
		r.layout = newLayout(r.nodes)
	}
	return r.layout
}

// Now is the latest moment at which anything has happened.
func (r *Run) Now() int64 { return r.nowMs }

// TimeMs is how far the run has come.
func (r *Run) TimeMs() int64 {
	if r.done && r.options.UntilMs != Never {
		return r.options.UntilMs
	}
	return r.changedMs
}

// StopAt sets the end of a run that was restored from a checkpoint. One that has stopped goes on.
func (r *Run) StopAt(timeMs int64) { r.options.UntilMs, r.done = timeMs, r.pluginFailure() != nil }

// Fraction estimates the share of the run that is behind.
func (r *Run) Fraction() float64 { return float64(r.happened-1) / float64(len(r.plan.timeline)) }

// Heartbeats counts the periodic rounds so far, and those of them that did not have to be run.
func (r *Run) Heartbeats() (total, skipped int64) {
	total = r.TimeMs() / r.plan.roundMs
	return total, max(0, total-r.rounds)
}
