package api

import (
	"context"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/export"
	"github.com/fairground-sim/fairground/server/internal/simulate"
)

// addAnswers adds the routes that simulate while the client waits, and store nothing.
func (s *server) addAnswers() {
	const tag = "Answers"
	route(s, tag, operation{
		id: "evaluate", call: "POST " + prefix + "/evaluate", summary: "Run the files, and answer with the report",
		form: runForm, errors: runErrors, answers: map[string]any{echo.MIMEApplicationJSON: report.Report{}, csvType: ""},
	}, admitted(s.runs.admitted, s.evaluate))
	route(s, tag, operation{
		id: "check", call: "POST " + prefix + "/check", summary: "Say whether the real scheduler would accept a configuration",
		form: form{filesPart, {name: "from", doc: "The configuration in force, to ask about a refresh from it."}}, errors: runErrors,
	}, admitted(s.runs.admitted, s.check))
	route(s, tag, operation{
		id: "explain", call: "POST " + prefix + "/explain", summary: "Say why an app waits, and what would help", form: runForm, errors: runErrors,
	}, admitted(s.runs.admitted, s.explain))
	route(s, tag, operation{
		id: "compare", call: "POST " + prefix + "/compare", summary: "Run two scenarios or configurations, and show what changes", errors: runErrors,
		form: slices.Concat(form{
			{name: "a", needed: true, doc: "The baseline's own files."}, {name: "b", needed: true, doc: "The other run's own files."},
			{name: filesPart.name, doc: "Files that both runs have."},
		}, pluginParts),
	}, admitted(s.runs.admitted, s.compare))
}

func (s *server) evaluate(c call, in *struct {
	RunQuery
	CSV string `query:"csv" enum:"apps,queues" doc:"Answer with this table in place of the report."`
},
) (*typedReply, error) {
	input, _, err := s.readInput(c, &in.RunQuery)
	if err != nil {
		return nil, err
	}
	if in.CSV == "" {
		// Without its database the server can still simulate.
		if stored, err := s.Store.CachedReport(c.ctx, input, s.Build); err == nil && stored != nil {
			c.Response().Header().Set("Cache-Status", "Fairground; hit")
			return &typedReply{echo.MIMEApplicationJSON, []byte(stored)}, nil
		}
	}
	outcome, err := inTurn(c.ctx, s.runs, func(ctx context.Context) (simulate.Outcome, error) {
		return s.local.Run(ctx, input, export.Table(in.CSV))
	})
	if in.CSV != "" {
		return csvReply(outcome.CSV, err)
	}
	return &typedReply{echo.MIMEApplicationJSON, outcome.Report}, err
}

func (s *server) check(c call, in *ClusterQuery) (*reply[*report.Verdict], error) {
	input, sent, err := s.readInput(c, &RunQuery{ClusterQuery: *in})
	if err != nil {
		return nil, err
	}
	return replyWith(inTurn(c.ctx, s.runs, func(ctx context.Context) (*report.Verdict, error) {
		return s.local.Check(ctx, core.CheckRequest{Input: input, From: sent["from"]})
	}))
}

func (s *server) explain(c call, in *struct {
	RunQuery
	App     string `query:"app" required:"true" doc:"The name of an app or a topology."`
	At      string `query:"at" doc:"The virtual time to explain. By default it is when the app is held up most."`
	NoFixes bool   `query:"noFixes" doc:"Leave out the search for fixes, which takes many runs."`
},
) (*reply[*report.Explanation], error) {
	input, _, err := s.readInput(c, &in.RunQuery)
	if err != nil {
		return nil, err
	}
	return replyWith(inTurn(c.ctx, s.runs, func(ctx context.Context) (*report.Explanation, error) {
		return s.local.Explain(ctx, input, core.ExplainRequest{App: in.App, At: in.At, NoFixes: in.NoFixes})
	}))
}

func (s *server) compare(c call, in *RunQuery) (*reply[*report.Comparison], error) {
	common, sent, err := s.readInput(c, in)
	if err != nil {
		return nil, err
	}
	a, b := common, common
	a.Files, b.Files = slices.Concat(common.Files, sent["a"]), slices.Concat(common.Files, sent["b"])
	return replyWith(inTurn(c.ctx, s.runs, func(ctx context.Context) (*report.Comparison, error) { return s.local.Compare(ctx, a, b) }))
}
