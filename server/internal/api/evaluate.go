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
)

func (s *server) evaluate(c echo.Context) error {
	query, err := readQuery(c.Request(), "until", "nodes", "nodeSize")
	if err != nil {
		return err
	}
	input := core.Input{Until: query.Get("until"), NodeSize: query.Get("nodeSize")}
	if query.Has("nodes") {
		if input.Nodes, err = strconv.Atoi(query.Get("nodes")); err != nil || input.Nodes < 1 {
			return badRequest("nodes must be a whole number above zero, not %q", query.Get("nodes"))
		}
	}
	return s.answer(c, &input, func(ctx context.Context) (result any, err error) {
		err = s.Engine(ctx, func(carrier core.Carrier) (err error) {
			result, err = core.Run(ctx, carrier, input, nil)
			return err
		})
		return result, err
	})
}

func (s *server) check(c echo.Context) error {
	if _, err := readQuery(c.Request()); err != nil {
		return err
	}
	var input core.Input
	return s.answer(c, &input, func(ctx context.Context) (any, error) { return s.Engine.Check(ctx, input) })
}

// answer reads the request's files into input, and sends what run returns.
func (s *server) answer(c echo.Context, input *core.Input, run func(context.Context) (any, error)) (err error) {
	// The server's own timeouts would count the run's time too, so each transfer has its deadline.
	connection := http.NewResponseController(c.Response())
	_ = connection.SetReadDeadline(time.Now().Add(s.Limits.Transfer))
	if input.Files, err = s.readFiles(c); err != nil {
		return err
	}
	_ = connection.SetReadDeadline(time.Time{})

	result, err := s.gate.inTurn(c.Request().Context(), run)
	_ = connection.SetWriteDeadline(time.Now().Add(s.Limits.Transfer))
	if err != nil {
		return err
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
		case len(known) == 0:
			return nil, badRequest("unknown parameter %q; this route takes none", name)
		case !slices.Contains(known, name):
			return nil, badRequest("unknown parameter %q; this route takes %s", name, strings.Join(known, ", "))
		case len(query[name]) > 1:
			return nil, badRequest("the parameter %s is given more than once", name)
		}
	}
	return query, nil
}
