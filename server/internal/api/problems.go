package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/store"
)

// problemFor also logs what the client is not told, and sets the headers that go with the status.
func (s *server) problemFor(err error, c echo.Context) *problem.Problem {
	p, request, header := problem.Of(err), c.Request(), c.Response().Header()
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok {
		code := strings.ReplaceAll(strings.ToLower(http.StatusText(routing.Code)), " ", "-")
		return problem.New(routing.Code, code, "no route answers %s %s", request.Method, request.URL.Path)
	}
	if p.Status == http.StatusInternalServerError {
		s.Log.Error("request failed", "route", c.Path(), "error", err)
	}
	if errors.Is(err, store.ErrFull) {
		p = problem.New(http.StatusServiceUnavailable, "disk-full",
			"the disk of the server's database is full, or cannot be written; delete evaluations or sweeps, or free space on it")
	} else if errors.Is(err, store.ErrDatabase) && !errors.Is(err, context.Canceled) {
		p = problem.New(http.StatusServiceUnavailable, "database", "the server's database does not answer; the server's log has the cause")
	}
	if (p.Status == http.StatusTooManyRequests || p.Status == http.StatusServiceUnavailable) && header.Get(echo.HeaderRetryAfter) == "" {
		header.Set(echo.HeaderRetryAfter, "5")
	}
	return p
}

// sendProblem answers for what goes wrong outside a handler.
func (s *server) sendProblem(err error, c echo.Context) {
	if !c.Response().Committed {
		p := s.problemFor(err, c)
		body, _ := json.Marshal(p)                                  // it holds only strings and numbers
		_ = c.Blob(p.Status, problem.MediaType, append(body, '\n')) // a failure means that the client has gone
	}
}

// withStack adds a panic's stack to its error, for the log.
func withStack(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("%w\n%s", err, stack)
}
