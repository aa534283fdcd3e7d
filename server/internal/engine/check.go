package engine

import (
	"context"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
)

// Verdict is the answer to a check, on the command line and over HTTP alike.
type Verdict struct {
	Findings []report.Finding `json:"findings"`
}

// Check returns input's warnings. If there is an error among the findings, they
// all come back in a *core.Error instead.
func (e Engine) Check(ctx context.Context, input core.Input) (Verdict, error) {
	verdict := Verdict{Findings: []report.Finding{}}
	err := e(ctx, func(carrier core.Carrier) error {
		response, err := core.Send(ctx, carrier, core.Request{Check: &core.CheckRequest{Input: input}})
		if err != nil {
			return err
		}
		verdict.Findings = append(verdict.Findings, response.Findings...)
		return nil
	})
	return verdict, err
}
