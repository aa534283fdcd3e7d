package storm

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// holding is resources as eviction counts them, which is twice over: as the executors'
// bare requests, and as memory with the shared regions.
type holding struct {
	bare   room
	memory float64
}

// budget decides whether a search is worth making, and when enough has been evicted.
type budget struct {
	need, free holding
	// held is what the topology has. After a failed search that includes what the
	// search had placed, although the cluster counts it as free.
	held holding
	// owed is what eviction has yet to free. Storm does not take off what was free already.
	owed holding
}

func (r *Run) newBudget(t *topology) *budget {
	b := &budget{need: holding{t.total.room(), t.total.memory() + t.shared.memory()}, held: r.holdingOf(t, t.workers)}
	for _, n := range r.currentLayout().present {
		if n.usable() {
			b.free.bare.add(&n.capacity)
			b.free.bare.take(&n.used)
		}
	}
	b.free.memory = b.free.bare[memory]
	r.spend(len(r.nodes) * costPerRank)
	return b
}

func (r *Run) holdingOf(t *topology, workers []*worker) (h holding) {
	if len(workers) == 0 {
		return h
	}
	var bare load
	for id, placed := range t.placements(workers) {
		if placed {
			bare.add(&t.executors[id].component.load)
		}
	}
	for _, w := range workers {
		h.memory += w.charged.memory()
	}
	r.spend(len(t.executors))
	return holding{bare.room(), h.memory + t.sharedAcrossNodes(workers)}
}

// shortages lists what the cluster has too little of in all.
func (b *budget) shortages() (short []miss) {
	have := b.free.bare
	have.add(&b.held.bare)
	for i, need := range b.need.bare {
		if whole := b.free.memory + b.held.memory; i == memory && whole < b.need.memory {
			short = append(short, miss{lackOfRoom, i, b.need.memory, whole})
		} else if have[i] < need {
			short = append(short, miss{lackOfRoom, i, need, have[i]})
		}
	}
	return short
}

// owe starts a bout of eviction.
func (b *budget) owe(held holding) {
	b.held, b.owed = held, holding{b.need.bare, b.need.memory - held.memory}
	b.owed.bare.take(&held.bare)
}

// gain counts a victim's resources, wherever they are, and reports whether they are enough.
func (b *budget) gain(freed holding) bool {
	b.free.bare.add(&freed.bare)
	b.owed.bare.take(&freed.bare)
	b.free.memory, b.owed.memory = b.free.memory+freed.memory, b.owed.memory-freed.memory
	return b.owed.bare == room{} && b.owed.memory <= 0 && len(b.shortages()) == 0
}

// status is Storm's account of what is owed, in its own words.
func (b *budget) status(generics []string) string {
	var text strings.Builder
	free := b.free.bare
	free.take(&b.held.bare)
	if b.owed.memory > 0 {
		text.WriteString("Additional Memory Required: " + java.DoubleString(b.owed.memory) + " MB (Available: " + java.DoubleString(free[memory]) + " MB). ")
	}
	if b.owed.bare[cpu] > 0 {
		text.WriteString("Additional CPU Required: " + java.DoubleString(b.owed.bare[cpu]) + "% CPU (Available: " + java.DoubleString(free[cpu]) + " % CPU).")
	}
	if slices.Max(b.owed.bare[firstGeneric:]) > 0 {
		text.WriteString(" Additional Topology Required Resources: " + listed(&b.owed.bare, generics) + " Cluster Available Resources: " + listed(&free, generics) + ".  ")
	}
	return text.String()
}

func listed(amounts *room, generics []string) string {
	names := java.MapOrder(slices.Concat(generics, []string{cpuKey}), java.DefaultCapacity, java.StringHash)
	for i, name := range names {
		kind := cpu
		if name != cpuKey {
			kind = firstGeneric + slices.Index(generics, name)
		}
		names[i] += "=" + java.DoubleString(amounts[kind])
	}
	return "Normalized resources: {" + strings.Join(names, ", ") + "}"
}
