package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	json "github.com/goccy/go-json"
	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/store"
)

const prefix = "/api/v1"

// Huma creates its own errors, and their schema, through this one variable.
func init() {
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		var details []string
		for _, cause := range causes {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				details = append(details, fmt.Sprintf("%s is %q: %s", detail.Location, fmt.Sprint(detail.Value), detail.Message))
			}
		}
		if details == nil {
			return problem.New(status, "bad-request", "%s", message)
		}
		return problem.BadRequest("%s", strings.Join(details, "; "))
	}
}

func newAPI(e *echo.Echo, needsToken bool) huma.API {
	config := huma.DefaultConfig("Fairground", core.Build)
	config.Info.Description = "Simulates YARN's and Storm's schedulers on your own files."
	// Huma's reference page loads a script from elsewhere, and its links to schemas would change the reports.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	format := huma.Format{Marshal: func(w io.Writer, value any) error { return json.NewEncoder(w).Encode(value) }, Unmarshal: json.Unmarshal}
	config.Formats = map[string]huma.Format{echo.MIMEApplicationJSON: format, "json": format}
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[store.Report](), reflect.TypeFor[report.Report]())
	if needsToken {
		config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
		config.Security = []map[string][]string{{"token": {}}}
	}
	return humaecho.NewV4(e, config)
}

// operation is what the OpenAPI document says of a route, beyond what its handler's types do.
type operation struct {
	// call is a method and a path.
	id, call, summary string
	// status is that of success, if it is not the usual one.
	status int
	// form lists the parts of a multipart body. It is also what the upload is read by.
	form form
	// answers gives the schemas of a handler that chooses its own media type.
	answers map[string]any
	// errors are the statuses that the route has besides those of every route.
	errors []int
}

// call is a request in progress.
type call struct {
	echo.Context
	ctx  context.Context
	form form
}

type echoKey struct{}

// reply is the answer of most handlers.
type reply[T any] struct{ Body T }

func replyWith[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// typedReply is an answer that may be other than JSON.
type typedReply struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Body        any
}

const (
	csvType   = "text/csv"
	bytesType = "application/octet-stream"
)

func csvReply(text string, err error) (*typedReply, error) {
	return &typedReply{csvType + "; charset=utf-8", []byte(text)}, err
}

// route adds a handler, and its entry in the OpenAPI document.
func route[In, Out any](s *server, tag string, o operation, handle func(call, *In) (*Out, error)) {
	method, path, _ := strings.Cut(o.call, " ")
	op := huma.Operation{
		OperationID: o.id, Method: method, Path: path, Summary: o.summary, Tags: []string{tag}, DefaultStatus: o.status,
		Errors: append([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusServiceUnavailable}, o.errors...),
	}
	if strings.Contains(path, "{") {
		op.Errors = append(op.Errors, http.StatusNotFound)
	}
	if o.form != nil {
		op.Errors = append(op.Errors, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType)
		// Even a route that only stores files must read them, within the limits of a run.
		op.Errors = append(op.Errors, http.StatusUnprocessableEntity)
	}
	if isGuarded(path) {
		op.Errors = append(op.Errors, http.StatusUnauthorized, http.StatusTooManyRequests)
	} else {
		op.Security = []map[string][]string{{}}
	}
	if o.answers != nil {
		response := &huma.Response{Content: map[string]*huma.MediaType{}}
		for mediaType, example := range o.answers {
			response.Content[mediaType] = &huma.MediaType{Schema: s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(example), true, "")}
		}
		op.Responses = map[string]*huma.Response{strconv.Itoa(cmp.Or(o.status, http.StatusOK)): response}
	}
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		c := humaecho.UnwrapV4(ctx)
		if err := checkQuery(c.Request().URL.RawQuery, ctx.Operation().Parameters); err != nil {
			s.sendProblem(err, c)
			return
		}
		next(huma.WithValue(ctx, echoKey{}, c))
	}}
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		c := ctx.Value(echoKey{}).(echo.Context)
		out, err := handle(call{c, ctx, o.form}, in)
		// The server's own timeouts would count a run's time too, so each transfer has its deadline.
		s.allowTimeToSend(c)
		if err != nil {
			return nil, s.problemFor(err, c)
		}
		return out, nil
	})
	// The form is described after the route is registered. Otherwise Huma would read it into
	// temporary files, and lose the files' order and folders.
	if o.form != nil {
		s.api.OpenAPI().Paths[path].Post.RequestBody = o.form.describe()
	}
}

func (s *server) allowTimeToSend(c echo.Context) {
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(s.Limits.Transfer))
}

// checkQuery refuses what the route would otherwise ignore.
func checkQuery(raw string, parameters []*huma.Param) error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return problem.BadRequest("the query cannot be read: %v", err)
	}
	repeats := map[string]bool{}
	for _, p := range parameters {
		if p.In == "query" {
			repeats[p.Name] = p.Schema.Type == huma.TypeArray
		}
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		switch mayRepeat, known := repeats[name]; {
		case !known:
			return problem.BadRequest("unknown parameter %q; this route takes %s", name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(repeats)), ", "), "none"))
		case len(query[name]) > 1 && !mayRepeat:
			return problem.BadRequest("the parameter %s is given more than once", name)
		case len(query[name]) > 1 && slices.Contains(query[name], ""):
			return problem.BadRequest("the parameter %s has an empty value", name)
		}
	}
	return nil
}

// Paging is the query of a list.
type Paging struct {
	Limit int    `query:"limit" minimum:"1" maximum:"500" default:"50"`
	After string `query:"after" pattern:"^[0-9a-f-]{1,64}$" doc:"The value of next in the page before."`
}

// listPage fetches one entry more than the page holds, to know whether another page follows.
func listPage[T any](p Paging, id func(*T) string, fetch func(store.Page) ([]T, error)) (entries []T, next string, err error) {
	if entries, err = fetch(store.Page{After: p.After, Limit: p.Limit + 1}); len(entries) > p.Limit {
		entries, next = entries[:p.Limit], id(&entries[p.Limit-1])
	}
	return entries, next, err
}

// ByID is the path of a stored evaluation or sweep.
type ByID struct {
	ID string `path:"id" pattern:"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$" patternDescription:"a UUID"`
}
