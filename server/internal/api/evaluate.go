package api

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/export"
)

func (s *server) evaluate(c echo.Context) error {
	input, query, err := readInput(c.Request(), "until", "csv")
	if err != nil {
		return err
	}
	var table export.Table
	if query.Has("csv") {
		if err := table.Set(query.Get("csv")); err != nil {
			return badRequest("csv cannot be %q: %v", query.Get("csv"), err)
		}
	}
	return s.answer(c, []string{filesPart}, nil, func(ctx context.Context, sent parts) (any, error) {
		input.Files = sent[filesPart]
		return engine.Ask(ctx, s.Engine, func(on core.Carrier) (any, error) {
			result, err := core.Run(ctx, on, input, nil)
			if err != nil || table == "" {
				return result, err
			}
			text, err := export.CSV(ctx, on, result, table)
			return csvText(text), err
		})
	})
}

// csvText is an answer that is not sent as JSON.
type csvText string

// readInput reads the options that describe a cluster, and allows the others that are named.
func readInput(request *http.Request, others ...string) (core.Input, url.Values, error) {
	query, err := readQuery(request, append(others, "nodes", "nodeSize")...)
	input := core.Input{Until: query.Get("until"), NodeSize: query.Get("nodeSize")}
	if query.Has("nodes") {
		if input.Nodes, err = strconv.Atoi(query.Get("nodes")); err != nil || input.Nodes < 1 {
			err = badRequest("nodes must be a whole number above zero, not %q", query.Get("nodes"))
		}
	}
	return input, query, err
}

// answer reads the request's files from parts of those names, and sends what run returns.
func (s *server) answer(c echo.Context, needed, optional []string, run func(context.Context, parts) (any, error)) error {
	// The server's own timeouts would count the run's time too, so each transfer has its deadline.
	connection := http.NewResponseController(c.Response())
	_ = connection.SetReadDeadline(time.Now().Add(s.Limits.Transfer))
	sent, err := s.readFiles(c, needed, optional)
	if err != nil {
		return err
	}
	_ = connection.SetReadDeadline(time.Time{})

	result, err := s.gate.inTurn(c.Request().Context(), func(ctx context.Context) (any, error) { return run(ctx, sent) })
	_ = connection.SetWriteDeadline(time.Now().Add(s.Limits.Transfer))
	if err != nil {
		return err
	}
	if text, isCSV := result.(csvText); isCSV {
		return c.Blob(http.StatusOK, "text/csv; charset=utf-8", []byte(text))
	}
	return send(c, http.StatusOK, echo.MIMEApplicationJSON, result)
}

// readQuery refuses what the route would otherwise ignore.
func readQuery(request *http.Request, known ...string) (url.Values, error) {
	query, err := url.ParseQuery(request.URL.RawQuery)
	if err != nil {
		return nil, badRequest("the query cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		switch {
		case !slices.Contains(known, name):
			return nil, badRequest("unknown parameter %q; this route takes %s", name, strings.Join(known, ", "))
		case len(query[name]) > 1:
			return nil, badRequest("the parameter %s is given more than once", name)
		}
	}
	return query, nil
}
