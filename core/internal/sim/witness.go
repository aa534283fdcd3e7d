package sim

import "github.com/fairground-sim/fairground/core/report"

// OnLoss has notice called just before each container is cut short, with the
// cause. AMLost stands for any end of an attempt. A copy of the Sim does not call it.
func (s *Sim) OnLoss(notice func(*Container, report.ReasonCode)) { s.onLoss = notice }

func (s *Sim) noteLoss(c *Container, kind report.DecisionKind) {
	switch {
	case kind == report.Preempt:
		s.onLoss(c, report.Preempted)
	case c.App.firstBeatMs != Never:
		s.onLoss(c, report.NodeLost)
	default:
		s.onLoss(c, report.AMLost)
	}
}
