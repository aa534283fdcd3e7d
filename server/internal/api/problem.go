package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/wasm/host"
)

// problem is an RFC 9457 problem document. With no type of its own, its title
// is the status's; code tells problems apart.
type problem struct {
	Type     string           `json:"type"`
	Title    string           `json:"title"`
	Status   int              `json:"status"`
	Detail   string           `json:"detail"`
	Code     string           `json:"code"`
	Findings []report.Finding `json:"findings,omitempty"`
	Missing  []string         `json:"missing,omitempty"`
}

func newProblem(status int, code, format string, args ...any) *problem {
	return &problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) *problem {
	return newProblem(http.StatusBadRequest, "bad-request", format, args...)
}

func (p *problem) Error() string { return p.Detail }

func (s *server) sendProblem(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	p := problemFor(err, c.Request())
	if p.Status == http.StatusInternalServerError {
		s.Log.Error("request failed", "route", c.Path(), "error", err)
	}
	_ = send(c, p.Status, "application/problem+json", p) // a failure means that the client has gone
}

func problemFor(err error, request *http.Request) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if failure, ok := errors.AsType[*core.Error](err); ok && failure.Kind != core.Internal {
		return problemInFiles(failure)
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok {
		code := strings.ReplaceAll(strings.ToLower(http.StatusText(routing.Code)), " ", "-")
		return newProblem(routing.Code, code, "no route answers %s %s", request.Method, request.URL.Path)
	}
	switch {
	case errors.Is(err, host.ErrOutOfMemory):
		return newProblem(http.StatusUnprocessableEntity, "memory-limit", "%v", err)
	case errors.Is(err, context.Canceled):
		// Either that, or the client has gone and reads nothing.
		return newProblem(http.StatusServiceUnavailable, "stopping", "the server is stopping")
	}
	return newProblem(http.StatusInternalServerError, "internal", "a fault in Fairground ended the request; the server's log has the cause")
}

func problemInFiles(failure *core.Error) *problem {
	status := http.StatusBadRequest
	if failure.Kind == core.Refused || failure.Kind == core.PolicyFailed {
		status = http.StatusUnprocessableEntity
	}
	p := newProblem(status, string(failure.Kind), "")
	if i := slices.IndexFunc(failure.Findings, func(f report.Finding) bool { return f.Severity == report.Error }); i >= 0 {
		p.Detail = failure.Findings[i].String()
	}
	p.Findings, p.Missing = failure.Findings, failure.Missing
	return p
}

// withStack adds a panic's stack to its error, for the log.
func withStack(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("%w\n%s", err, stack)
}
