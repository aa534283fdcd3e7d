package heartbeat

import (
	"math/bits"

	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// PresenceChanged follows a node's joining or leaving.
func (h *Skipper) PresenceChanged(node *cluster.Node) {
	h.present.set(node.Place, node.Present)
	// These are the beats that the node would have had so far, had it been there from the start.
	beats := (h.state.NowMs - node.Spec.OffsetMs + IntervalMs - 1) / IntervalMs
	if node.Present {
		h.missed += beats
	} else {
		h.missed -= beats
	}
	h.NodeChanged(node)
}

// Count gives the number of node beats up to timeMs, and how many of them were skipped.
func (h *Skipper) Count(timeMs int64) (total, skipped int64) {
	total = int64(h.state.NodeCount)*(timeMs/IntervalMs) - h.missed
	end := h.firstAt[timeMs%IntervalMs+1]
	for w := 0; w<<6 < end; w++ {
		total += int64(bits.OnesCount64(h.present[w] << max(0, (w+1)<<6-end)))
	}
	return total, max(0, total-h.run)
}
