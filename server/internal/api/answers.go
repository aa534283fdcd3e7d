package api

import (
	"context"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/engine"
)

func (s *server) check(c echo.Context) error {
	input, _, err := readInput(c.Request())
	if err != nil {
		return err
	}
	return s.answer(c, []string{filesPart}, []string{"from"}, func(ctx context.Context, sent parts) (any, error) {
		input.Files = sent[filesPart]
		return engine.Ask(ctx, s.Engine, func(on core.Carrier) (*report.Verdict, error) {
			return core.Check(ctx, on, core.CheckRequest{Input: input, From: sent["from"]})
		})
	})
}

func (s *server) explain(c echo.Context) error {
	input, query, err := readInput(c.Request(), "until", "app", "at", "noFixes")
	if err != nil {
		return err
	}
	request := core.ExplainRequest{App: query.Get("app"), At: query.Get("at")}
	if request.App == "" {
		return badRequest("name an app or a topology in the parameter app")
	} else if query.Has("noFixes") {
		if request.NoFixes, err = strconv.ParseBool(query.Get("noFixes")); err != nil {
			return badRequest("noFixes must be true or false, not %q", query.Get("noFixes"))
		}
	}
	return s.answer(c, []string{filesPart}, nil, func(ctx context.Context, sent parts) (any, error) {
		input.Files = sent[filesPart]
		return engine.Ask(ctx, s.Engine, func(on core.Carrier) (*report.Explanation, error) { return core.Explain(ctx, on, input, request, nil) })
	})
}

func (s *server) compare(c echo.Context) error {
	input, _, err := readInput(c.Request(), "until")
	if err != nil {
		return err
	}
	return s.answer(c, []string{"a", "b"}, []string{filesPart}, func(ctx context.Context, sent parts) (any, error) {
		input.Files = slices.Concat(sent[filesPart], sent["a"])
		baseline, err := engine.Ask(ctx, s.Engine, func(on core.Carrier) (*report.Report, error) { return core.Run(ctx, on, input, nil) })
		if err != nil {
			return nil, err
		}
		input.Files = slices.Concat(sent[filesPart], sent["b"])
		return engine.Ask(ctx, s.Engine, func(on core.Carrier) (*report.Comparison, error) { return core.Compare(ctx, on, baseline, input, nil) })
	})
}
