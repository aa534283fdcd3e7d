package sim

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/policy"
)

const (
	// MaxCandidates is the most asks that a plugin is offered for one node.
	MaxCandidates = 256
	// maxBatch is the most containers that one call places.
	maxBatch = 64
)

// refusal is a plugin's no. It stands until something changes, so the beats that
// are skipped, which would only hear it again, make no call when they are run.
type refusal struct {
	// among counts what was refused. It is zero for no refusal.
	among  int
	reason string
	// One ask can be refused on its own partition and on those that lend to it.
	partitions []int
	// changes is the Sim's count of them at the time.
	changes int64
	retryMs int64
}

// stands also tells the beat in progress if later ones must look again.
func (s *Sim) stands(r *refusal, partition int, outcome *Outcome) bool {
	if r.among == 0 || r.changes != s.changes || r.retryMs <= s.now.timeMs || !slices.Contains(r.partitions, partition) {
		return false
	}
	if r.retryMs != Never {
		outcome.AnyNode, outcome.AnyFullNode = false, false
		outcome.PatienceS = max(outcome.PatienceS, (r.retryMs-s.changedMs)/beatMs+1)
	}
	return true
}

func (s *Sim) refuse(r *refusal, answer *policy.Answer, among, partition int, outcome *Outcome) {
	if r.changes != s.changes || r.retryMs <= s.now.timeMs {
		*r = refusal{changes: s.changes, retryMs: Never}
	}
	r.among, r.reason, r.partitions = among, answer.Reason, append(r.partitions, partition)
	if answer.RetryMs > 0 && answer.RetryMs <= s.changedMs+plugin.PatienceMs-s.now.timeMs {
		r.retryMs = min(r.retryMs, s.now.timeMs+answer.RetryMs)
	}
	s.stands(r, partition, outcome)
}

// batch is the rest of an answer that placed several containers.
type batch struct {
	ask       *Ask
	partition int
	choices   []policy.Choice
	madeMs    int64
	// moves and cluster are what they will be if only the last choice takes effect.
	moves   int64
	cluster resource.Vector
	// streak counts the containers that the ask has had in a row, which is the guess at how many more it will.
	streak int
}

// Place has the plugin choose among the legal nodes of a partition, of which
// there must be some. It returns nil if the plugin declines. Otherwise the ask's
// container must be started there.
func (s *Sim) Place(ask *Ask, partition int, outcome *Outcome) *Node {
	p := s.plugins
	if s.failure != nil || s.stands(&ask.refusal, partition, outcome) {
		return nil
	}
	b, legal := &p.batch, s.legalNodes(ask, partition)
	if b.ask != ask || b.partition != partition || b.moves != p.moves || b.cluster != s.Cluster {
		*b = batch{ask: ask, partition: partition, cluster: s.Cluster}
	}
	if len(b.choices) == 0 || !legal.Has(b.choices[0].Index) || s.now.timeMs >= b.madeMs+beatMs {
		count := int(min(int64(b.streak), maxBatch, ask.Pending))
		answer, err := p.Placement.Place(s.snapshotWithNodes(), new(s.describeAsk(ask)), legal, max(count, 1))
		if err != nil {
			s.Fail(err)
			return nil
		}
		if b.choices, b.madeMs = answer.Choices, s.now.timeMs; len(b.choices) == 0 {
			s.refuse(&ask.refusal, &answer, legal.Len(), partition, outcome)
			return nil
		}
	}
	choice := b.choices[0]
	b.choices, b.moves, b.streak = b.choices[1:], p.moves+1, b.streak+1
	node := s.Nodes[choice.Index]
	ask.refusal, ask.App.chosen = refusal{}, plugin.Choice{Node: node.Spec.Name, Among: legal.Len(), Score: choice.Score}
	return node
}

// Pick has the plugin choose among asks that may all start on a node. It returns
// an index, or -1 if the plugin declines.
func (s *Sim) Pick(node *Node, asks []*Ask, outcome *Outcome) int {
	p := s.plugins
	outcome.AnyNode = false
	if s.failure != nil || s.stands(&p.idled[node.Index], node.Partition, outcome) {
		return -1
	}
	described := make([]policy.Ask, len(asks))
	for i, ask := range asks {
		described[i] = s.describeAsk(ask)
	}
	answer, err := p.Placement.Pick(s.snapshotWithNodes(), node.Index, described)
	if err != nil {
		s.Fail(err)
		return -1
	}
	if len(answer.Choices) == 0 {
		s.refuse(&p.idled[node.Index], &answer, len(asks), node.Partition, outcome)
		for _, ask := range asks {
			ask.refusal = refusal{among: 1, reason: answer.Reason}
		}
		return -1
	}
	choice := answer.Choices[0]
	ask := asks[choice.Index]
	ask.refusal, ask.App.chosen = refusal{}, plugin.Choice{Node: node.Spec.Name, Among: len(asks), Score: choice.Score}
	return choice.Index
}

func (s *Sim) describeAsk(ask *Ask) policy.Ask {
	app := ask.App
	described := policy.Ask{
		Request: policy.Request{Size: s.amounts(ask.Size), AM: ask.IsAM()},
		AppID:   app.ID, App: app.Spec.Name, Stage: ask.Spec.Name, User: s.Plan.Users[app.Spec.User].Name, Queue: app.Queue.Path,
		SubmitMs: app.submitMs, Pending: ask.Pending, DurationMs: ask.Spec.DurationMs, Remaining: s.remainingWork(app),
		Fullness: min(s.fullnessOfDue(app.Queue, ask.Partition), plugin.MaxFullness),
	}
	if described.DurationMs == Never {
		described.DurationMs = -1
	}
	if wanted := ask.Spec.Locality; wanted != nil {
		described.Hosts, described.Racks = slices.Sorted(maps.Keys(wanted.Hosts)), slices.Sorted(maps.Keys(wanted.Racks))
	}
	return described
}

func (s *Sim) remainingWork(app *App) policy.Resources {
	work := make(policy.Resources, len(s.Plan.Types))
	add := func(size *resource.Vector, count, durationMs int64) {
		if durationMs == Never {
			durationMs = plugin.EndlessMs
		}
		for i := range work {
			work[i] += float64(float64(float64(size[i])*float64(count))*float64(durationMs)) / 1000
		}
	}
	// Only a master that runs each task in a container of its own tells of the stages to come.
	if master, ok := app.master.(*stagedMaster); ok {
		for i, progress := range master.progress {
			stage := &master.stages[i]
			add(&stage.Size, stage.Count-progress.completed-progress.running, stage.DurationMs)
		}
		return work
	}
	for _, ask := range app.Asks {
		add(ask.Size, ask.Pending, ask.Spec.DurationMs)
	}
	return work
}

// fullnessOfDue measures a queue against a plugin's share or, without one, the scheduler's own.
func (s *Sim) fullnessOfDue(q *Queue, partition int) float64 {
	if s.Sharing() {
		return s.Fullness(q, partition)
	}
	book := &q.Books[partition]
	due := &book.Guaranteed
	if s.Traits.Shares {
		due = &book.FairShare
	}
	return plugin.Fullness(s.amounts(&book.Used), s.amounts(due)[:s.plugins.cluster.Counted])
}
