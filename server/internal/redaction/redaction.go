// Package redaction removes the secrets from users' files before the server stores them.
package redaction

import (
	"context"
	"time"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/simulate"
	"github.com/fairground-sim/fairground/server/internal/store"
)

// New returns a Redactor that reads files in a fresh core, as a run does, so that a hostile file meets
// the same limits. It has turns of its own, so that an upload does not wait for other clients' runs.
func New(cores engine.Engine, atOnce int, timeLimit time.Duration) store.Redactor {
	turns := make(chan struct{}, atOnce)
	return func(ctx context.Context, files []scenario.File) ([]scenario.File, []report.Finding, error) {
		select {
		case turns <- struct{}{}:
			defer func() { <-turns }()
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
		request := core.Request{Redact: &core.RedactRequest{Files: files}}
		response, err := simulate.Within(ctx, timeLimit, func(ctx context.Context) (*core.Response, error) {
			return engine.Ask(ctx, cores, func(on core.Carrier) (*core.Response, error) { return core.Send(ctx, on, request) })
		})
		if err != nil {
			return nil, nil, err
		}
		return response.Files, response.Findings, nil
	}
}
