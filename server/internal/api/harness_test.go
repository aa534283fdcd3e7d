package api_test

import (
	"bytes"
	"context"
	"io"
	"log"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	json "github.com/goccy/go-json"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/fairground-sim/fairground/server/internal/api"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/jobs"
	"github.com/fairground-sim/fairground/server/internal/postgrestest"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/redaction"
	"github.com/fairground-sim/fairground/server/internal/store"
)

var postgres *postgrestest.Server

var storeOptions = store.Options{Redact: redaction.New(engine.Native, 2, time.Minute), Log: slog.New(slog.DiscardHandler)}

func TestMain(m *testing.M) {
	var err error
	if postgres, err = postgrestest.Start(); err != nil {
		log.Fatal(err)
	}
	defer postgres.Close()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// onEachDatabase runs a test on an empty SQLite database, and on an empty PostgreSQL one.
func onEachDatabase(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Run("sqlite", func(t *testing.T) { test(t, sqlite(t)) })
	t.Run("postgres", func(t *testing.T) {
		address, err := postgres.NewDatabase(t.Context())
		must(t, err)
		db, err := store.OpenPostgres(t.Context(), address, storeOptions)
		must(t, err)
		t.Cleanup(db.Close)
		test(t, db)
	})
}

func sqlite(t *testing.T) *store.Store {
	db, err := store.OpenFolder(t.Context(), t.TempDir(), storeOptions)
	must(t, err)
	t.Cleanup(db.Close)
	return db
}

// options are a server's, with the number of its workers.
type options struct {
	api.Config
	workers int
}

// newAPI returns a server on the native engine, with the options that change sets.
func newAPI(t *testing.T, db *store.Store, change func(*options)) http.Handler {
	t.Helper()
	o := options{workers: 2, Config: api.Config{
		Engine: engine.Native, Build: "one", Store: db, Access: api.Access{Hosts: []string{"example.com"}},
		Limits: api.DefaultLimits(), Log: slog.New(slog.DiscardHandler), Metrics: prometheus.NewRegistry(),
		Site: fstest.MapFS{
			"index.html":  {Data: []byte("<!doctype html>")},
			"core.wasm":   {Data: bytes.Repeat([]byte("wasm"), 1000)},
			"PLACEHOLDER": {},
		},
	}}
	if o.Limits.Rate = 0; change != nil {
		change(&o)
	}
	pool, err := jobs.New(jobs.Config{
		Store: db, Engine: o.Engine, Build: o.Build, Workers: o.workers, RunTime: o.Limits.RunTime, LostAfter: time.Minute, Log: o.Log, Metrics: o.Metrics,
	})
	must(t, err)
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	ended := make(chan error)
	go func() { ended <- pool.Run(ctx) }()
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
	})
	o.Queue = pool.Queue
	handler, err := api.New(o.Config)
	must(t, err)
	return handler
}

// upload is a request with files, given as names and contents in turn. A name may begin with its part's, as in "from:old.xml".
func upload(target string, files ...string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(files); i += 2 {
		field, name, hasField := strings.Cut(files[i], ":")
		if !hasField {
			field, name = "files", field
		}
		part, _ := form.CreateFormFile(field, name)
		_, _ = io.WriteString(part, files[i+1])
	}
	_ = form.Close()
	return with(httptest.NewRequest(http.MethodPost, target, &body), "Content-Type", form.FormDataContentType())
}

func get(target string) *http.Request    { return httptest.NewRequest(http.MethodGet, target, nil) }
func remove(target string) *http.Request { return httptest.NewRequest(http.MethodDelete, target, nil) }

func send(target, body string) *http.Request {
	return httptest.NewRequest(http.MethodPost, target, strings.NewReader(body))
}

func with(request *http.Request, header, value string) *http.Request {
	request.Header.Set(header, value)
	return request
}

func do(handler http.Handler, request *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func decode[T any](t *testing.T, response *httptest.ResponseRecorder, status int) (value T) {
	t.Helper()
	if err := json.Unmarshal(response.Body.Bytes(), &value); err != nil || response.Code != status {
		t.Fatalf("status %d, want %d; %v in %s", response.Code, status, err, response.Body)
	}
	return value
}

func expectStatus(t *testing.T, response *httptest.ResponseRecorder, status int) {
	t.Helper()
	if response.Code != status {
		t.Fatalf("status %d, want %d: %s", response.Code, status, response.Body)
	}
}

func expectProblem(t *testing.T, response *httptest.ResponseRecorder, status int, code, detail string) problem.Problem {
	t.Helper()
	p := decode[problem.Problem](t, response, status)
	if kind := response.Header().Get("Content-Type"); kind != "application/problem+json" {
		t.Errorf("the content type is %q", kind)
	}
	if p.Status != status || p.Title != http.StatusText(status) || p.Code != code || !strings.Contains(p.Detail, detail) {
		t.Errorf("got %+v, want code %s and %q", p, code, detail)
	}
	if status == http.StatusTooManyRequests && response.Header().Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	return p
}

// submit returns the path of what the request stores.
func submit(t *testing.T, server http.Handler, request *http.Request) string {
	t.Helper()
	response := do(server, request)
	expectStatus(t, response, http.StatusAccepted)
	return response.Header().Get("Location")
}

// await follows the events of an evaluation or a sweep to their end, and then gets it.
func await[T any](t *testing.T, server http.Handler, path string) T {
	t.Helper()
	expectStatus(t, do(server, get(path+"/events")), http.StatusOK)
	return decode[T](t, do(server, get(path)), http.StatusOK)
}
