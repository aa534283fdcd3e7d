package hooks

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/am"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
	"github.com/fairground-sim/fairground/core/policy"
)

const (
	// MaxCandidates is the most asks that a plugin is offered for one node.
	MaxCandidates = 256
	// maxBatch is the most containers that one call places.
	maxBatch = 64
)

// isStillRefused reports whether the plugin's last refusal still holds. If the plugin asked for a retry, it tells
// outcome that later beats must not be skipped.
func (h *Hooks) isStillRefused(r *plugin.Refusal, partition int, outcome *heartbeat.Outcome) bool {
	if r.Candidates == 0 || r.Changes != h.state.Changes || r.RetryMs <= h.state.NowMs ||
		!slices.Contains(r.Partitions, partition) {
		return false
	}
	if r.RetryMs != cluster.Never {
		outcome.AnyNode, outcome.AnyFullNode = false, false
		outcome.WaitS = max(outcome.WaitS, (r.RetryMs-h.state.ChangedMs)/heartbeat.IntervalMs+1)
	}
	return true
}

func (h *Hooks) refuse(r *plugin.Refusal, answer *policy.Answer, among, partition int, outcome *heartbeat.Outcome) {
	if r.Changes != h.state.Changes || r.RetryMs <= h.state.NowMs {
		*r = plugin.Refusal{Changes: h.state.Changes, RetryMs: cluster.Never}
	}
	r.Candidates, r.Reason, r.Partitions = among, answer.Reason, append(r.Partitions, partition)
	if answer.RetryMs > 0 && answer.RetryMs <= h.state.ChangedMs+plugin.MaxIdleMs-h.state.NowMs {
		r.RetryMs = min(r.RetryMs, h.state.NowMs+answer.RetryMs)
	}
	h.isStillRefused(r, partition, outcome)
}

// batch holds the unused choices of an answer that placed several containers.
type batch struct {
	ask       *cluster.Ask
	partition int
	choices   []policy.Choice
	madeMs    int64
	// usageChanges and total are the values that the cluster will have if nothing happens but the last choice. Any
	// other value makes the batch stale.
	usageChanges int64
	total        resource.Vector
	// streak counts the containers that the ask has had in a row. The next call asks for as many.
	streak int
}

// Place lets the plugin choose among the legal nodes of a partition. There must be at least one. It returns nil if
// the plugin declines. Otherwise the caller must start the ask's container on that node.
func (h *Hooks) Place(ask *cluster.Ask, partition int, outcome *heartbeat.Outcome) *cluster.Node {
	if h.failed || h.isStillRefused(&ask.Declined, partition, outcome) {
		return nil
	}
	b, legal := &h.batch, h.legalNodes(ask, partition)
	if b.ask != ask || b.partition != partition || b.usageChanges != h.usageChanges || b.total != h.state.Total {
		*b = batch{ask: ask, partition: partition, total: h.state.Total}
	}
	if len(b.choices) == 0 || !legal.Has(b.choices[0].Index) || h.state.NowMs >= b.madeMs+heartbeat.IntervalMs {
		count := int(min(int64(b.streak), maxBatch, ask.Pending))
		answer, err := h.Placement.Place(h.snapshotWithNodes(), new(h.describeAsk(ask)), legal, max(count, 1))
		if err != nil {
			h.fail(err)
			return nil
		}
		b.choices, b.madeMs = answer.Choices, h.state.NowMs
		if len(b.choices) == 0 {
			h.refuse(&ask.Declined, &answer, legal.Len(), partition, outcome)
			return nil
		}
	}
	choice := b.choices[0]
	b.choices, b.usageChanges, b.streak = b.choices[1:], h.usageChanges+1, b.streak+1
	node := h.state.Nodes[choice.Index]
	ask.Declined = plugin.Refusal{}
	ask.App.Chosen = plugin.Choice{Node: node.Spec.Name, Candidates: legal.Len(), Score: choice.Score}
	return node
}

// Pick lets the plugin choose among asks that may all start on a node. It returns an index, or -1 if the plugin
// declines.
func (h *Hooks) Pick(node *cluster.Node, asks []*cluster.Ask, outcome *heartbeat.Outcome) int {
	outcome.AnyNode = false
	if h.failed || h.isStillRefused(&h.pickRefusals[node.Index], node.Partition, outcome) {
		return -1
	}
	described := make([]policy.Ask, len(asks))
	for i, ask := range asks {
		described[i] = h.describeAsk(ask)
	}
	answer, err := h.Placement.Pick(h.snapshotWithNodes(), node.Index, described)
	if err != nil {
		h.fail(err)
		return -1
	}
	if len(answer.Choices) == 0 {
		h.refuse(&h.pickRefusals[node.Index], &answer, len(asks), node.Partition, outcome)
		for _, ask := range asks {
			ask.Declined = plugin.Refusal{Candidates: 1, Reason: answer.Reason}
		}
		return -1
	}
	choice := answer.Choices[0]
	ask := asks[choice.Index]
	ask.Declined = plugin.Refusal{}
	ask.App.Chosen = plugin.Choice{Node: node.Spec.Name, Candidates: len(asks), Score: choice.Score}
	return choice.Index
}

func (h *Hooks) describeAsk(ask *cluster.Ask) policy.Ask {
	app := ask.App
	described := policy.Ask{
		Request: policy.Request{Size: h.amounts(ask.Size), AM: ask.IsAM()},
		AppID:   app.ID, App: app.Spec.Name, Stage: ask.Spec.Name, User: h.state.Spec.Users[app.Spec.User].Name, Queue: app.Queue.Path,
		SubmitMs: app.SubmitMs, Pending: ask.Pending, DurationMs: ask.Spec.DurationMs, Remaining: h.remainingWork(app),
		Fullness: min(h.queueFullness(app.Queue, ask.Partition), plugin.MaxFullness),
	}
	if described.DurationMs == cluster.Never {
		described.DurationMs = -1
	}
	wanted := ask.Spec.Locality
	if wanted != nil {
		described.Hosts, described.Racks = slices.Sorted(maps.Keys(wanted.Hosts)), slices.Sorted(maps.Keys(wanted.Racks))
	}
	return described
}

func (h *Hooks) remainingWork(app *cluster.App) policy.Resources {
	work := make(policy.Resources, len(h.state.Spec.Types))
	add := func(size *resource.Vector, count, durationMs int64) {
		if durationMs == cluster.Never {
			durationMs = plugin.EndlessTaskMs
		}
		for i := range work {
			work[i] += float64(float64(float64(size[i])*float64(count))*float64(durationMs)) / 1000
		}
	}
	// Only an AM that runs each task in its own container knows the containers of later stages.
	master, ok := h.host.Master(app).(am.Foreseer)
	if ok {
		for i := range app.Spec.Stages {
			stage := &app.Spec.Stages[i]
			add(&stage.Size, master.ToCome(i), stage.DurationMs)
		}
		return work
	}
	for _, ask := range app.Asks {
		add(ask.Size, ask.Pending, ask.Spec.DurationMs)
	}
	return work
}

// queueFullness measures a queue against the plugin's share. Without a share plugin it uses the scheduler's guarantee
// or fair share.
func (h *Hooks) queueFullness(q *cluster.Queue, partition int) float64 {
	if h.HasShare() {
		return h.Fullness(q, partition)
	}
	usage := &q.Usage[partition]
	entitled := &usage.Guaranteed
	if h.state.Traits.Shares {
		entitled = &usage.FairShare
	}
	return plugin.Fullness(h.amounts(&usage.Used), h.amounts(entitled)[:h.sent.Counted])
}
