package api

import (
	"context"
	"net/http"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/export"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/replay"
	"github.com/fairground-sim/fairground/server/internal/store"
)

const evaluationsPath = prefix + "/evaluations"

var replayErrors = []int{http.StatusConflict, http.StatusUnprocessableEntity}

func (s *server) addEvaluations() {
	const tag, one = "Evaluations", evaluationsPath + "/{id}"
	route(s, tag, operation{
		id: "createEvaluation", call: "POST " + evaluationsPath, summary: "Store the files, and queue their run", status: http.StatusAccepted, form: runForm,
	}, admitted(s.uploads, s.createEvaluation))
	route(s, tag, operation{id: "listEvaluations", call: "GET " + evaluationsPath, summary: "List evaluations, newest first"}, s.listEvaluations)
	route(s, tag, operation{id: "getEvaluation", call: "GET " + one, summary: "Get an evaluation, with its report once it is done"}, s.getEvaluation)
	route(s, tag, operation{id: "cancelEvaluation", call: "POST " + one + "/cancel", summary: "Stop an evaluation that has not ended"}, s.cancelEvaluation)
	route(s, tag, operation{
		id: "deleteEvaluation", call: "DELETE " + one, summary: "Stop an evaluation, and delete it with its files", errors: []int{http.StatusConflict},
	}, func(c call, in *ByID) (*struct{}, error) { return nil, s.Store.DeleteEvaluation(c.ctx, in.ID) })
	route(s, tag, operation{
		id: "getEvaluationFile", call: "GET " + one + "/files/{sha256}", summary: "Get one of an evaluation's files or plugins", answers: map[string]any{bytesType: ""},
	}, s.getEvaluationFile)
	route(s, tag, operation{
		id: "getEvaluationTable", call: "GET " + one + "/csv/{table}", summary: "Get a table of an evaluation that is done",
		answers: map[string]any{csvType: ""}, errors: replayErrors,
	}, admitted(s.runs.admitted, s.getEvaluationTable))
	addEvents(s, tag, "followEvaluation", one, s.Store.Evaluation, func(e *store.Evaluation) store.State { return e.State })
}

// Named is the query that names an evaluation or a sweep.
type Named struct {
	Name string `query:"name" maxLength:"200" doc:"A label for lists."`
}

type created[T any] struct {
	Location string `header:"Location"`
	Body     T
}

// submit stores one evaluation, or a sweep.
func (s *server) submit(ctx context.Context, sub store.Submission) (id string, err error) {
	sub.Build, sub.MostQueued = s.Build, s.Limits.Queued
	return s.Store.Submit(ctx, sub, s.Queue)
}

func (s *server) createEvaluation(c call, in *struct {
	RunQuery
	Named
},
) (*created[*store.Evaluation], error) {
	input, _, err := s.readInput(c, &in.RunQuery)
	if err != nil {
		return nil, err
	}
	id, err := s.submit(c.ctx, store.Submission{Name: in.Name, Inputs: []core.Input{input}})
	if err != nil {
		return nil, err
	}
	e, err := s.Store.Evaluation(c.ctx, id)
	return &created[*store.Evaluation]{evaluationsPath + "/" + id, e}, err
}

type evaluationList struct {
	Evaluations []store.Evaluation `json:"evaluations"`
	Next        string             `json:"next,omitempty"`
}

func (s *server) listEvaluations(c call, in *struct {
	Paging
	State string `query:"state" enum:"queued,running,done,failed,cancelled"`
	Sweep string `query:"sweep" pattern:"^[0-9a-f-]{36}$" doc:"List this sweep's evaluations, in place of those outside any sweep."`
},
) (*reply[evaluationList], error) {
	found, next, err := listPage(in.Paging, func(e *store.Evaluation) string { return e.ID }, func(page store.Page) ([]store.Evaluation, error) {
		return s.Store.Evaluations(c.ctx, in.Sweep, store.State(in.State), page)
	})
	return replyWith(evaluationList{found, next}, err)
}

func (s *server) getEvaluation(c call, in *ByID) (*reply[*store.Evaluation], error) {
	e, err := s.Store.Evaluation(c.ctx, in.ID)
	if err == nil && e.State == store.Done {
		e.Report, err = s.Store.Report(c.ctx, in.ID)
	}
	return replyWith(e, err)
}

func (s *server) cancelEvaluation(c call, in *ByID) (*reply[*store.Evaluation], error) {
	return cancel(c, s, in.ID, s.Store.Evaluation)
}

// cancel stops what get finds, and returns it as it then is.
func cancel[T any](c call, s *server, id string, get func(context.Context, string) (T, error)) (*reply[T], error) {
	if _, err := get(c.ctx, id); err != nil {
		return nil, err
	}
	if err := s.Store.Cancel(c.ctx, id); err != nil {
		return nil, err
	}
	return replyWith(get(c.ctx, id))
}

func (s *server) getEvaluationFile(c call, in *struct {
	ByID
	SHA256 string `path:"sha256"`
},
) (*typedReply, error) {
	e, err := s.Store.Evaluation(c.ctx, in.ID)
	if err != nil {
		return nil, err
	}
	data, err := s.Store.FileOf(c.ctx, &e.Input, in.SHA256)
	return &typedReply{bytesType, data}, err
}

func (s *server) getEvaluationTable(c call, in *struct {
	ByID
	Table string `path:"table" enum:"apps,queues"`
},
) (*typedReply, error) {
	return csvReply(replayed(c, s, in.ID, func(ctx context.Context, on core.Carrier, r *report.Report) (string, error) {
		return export.CSV(ctx, on, r, export.Table(in.Table))
	}))
}

// replayed calls ask with a core that has run a stored evaluation.
func replayed[T any](c call, s *server, id string, ask func(context.Context, core.Carrier, *report.Report) (T, error)) (none T, err error) {
	e, err := s.Store.Evaluation(c.ctx, id)
	if err != nil {
		return none, err
	} else if e.State != store.Done {
		return none, problem.New(http.StatusConflict, "no-result", "the evaluation has no result: its state is %s", e.State)
	}
	return inTurn(c.ctx, s.runs, func(ctx context.Context) (T, error) {
		return replay.Use(ctx, s.replays, e, func(on core.Carrier, r *report.Report) (T, error) { return ask(ctx, on, r) })
	})
}
