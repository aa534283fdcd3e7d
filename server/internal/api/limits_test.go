package api_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/api"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/store"
	"github.com/fairground-sim/fairground/wasm/host"
)

// endless takes far longer than a test may.
const endless = `version: 1
apps: [{name: a, queue: a, count: 100, tasks: [{name: t, count: 900000, resources: {memory: 1Gi}, duration: 3s}]}]`

func smallRun() *http.Request { return upload(sized, "q.xml", queues("100"), "day.tsv", trace) }

func TestLargeRequestsAreRefused(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, func(c *options) { c.Limits.BodyMiB, c.Limits.Files = 1, 2 })
		large := strings.Repeat("#", 1<<20)
		unannounced := upload(sized, "a", large)
		unannounced.ContentLength = -1
		expectProblem(t, do(server, upload(sized, "a", large)), 413, "too-large", "1 MiB")
		expectProblem(t, do(server, unannounced), 413, "too-large", "1 MiB")
		expectProblem(t, do(server, upload(sized, "a", "", "b", "", "c", "")), 413, "too-large", "2 files")
	})
}

func TestALongRunIsStopped(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, func(c *options) { c.Limits.RunTime = 20 * time.Millisecond })
		expectProblem(t, do(server, upload(sized, "q.xml", queues("100"), "s.yaml", endless)), 422, "time-limit", "20ms")
		if e := await[store.Evaluation](t, server, submit(t, server, endlessRun())); e.State != store.Failed || e.Error.Code != "time-limit" {
			t.Errorf("got %+v", e)
		}
	})
}

func TestRunsTakeTurnsAndTheWaitIsBounded(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		started, release := make(chan struct{}, 9), make(chan struct{})
		server := newAPI(t, db, func(c *options) {
			c.Limits.Running, c.Limits.Waiting = 2, 1
			c.Engine = heldEngine(started, release)
		})
		responses := make(chan *httptest.ResponseRecorder)
		for range 4 {
			go func() { responses <- do(server, smallRun()) }()
		}
		expectProblem(t, <-responses, 429, "busy", "3 requests")
		<-started
		<-started
		if time.Sleep(20 * time.Millisecond); len(started) > 0 {
			t.Error("a third run has started")
		}
		close(release)
		for range 3 {
			expectStatus(t, <-responses, http.StatusOK)
		}
		expectStatus(t, do(server, smallRun()), http.StatusOK)
	})
}

func TestTheQueueIsBounded(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, func(c *options) { c.workers, c.Limits.Queued = 0, 2 })
		first := submit(t, server, storedRun(""))
		expectProblem(t, do(server, smallSweep("&seeds=1-3")), 413, "too-large", "at most 2")
		expectProblem(t, do(server, smallSweep("&seeds=1-2")), 429, "queue-full", "limit of 2")
		submit(t, server, storedRun(""))
		expectProblem(t, do(server, storedRun("")), 429, "queue-full", "limit of 2")
		expectStatus(t, do(server, send(first+"/cancel", "")), http.StatusOK)
		submit(t, server, storedRun(""))
	})
}

func TestTheRateIsBounded(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, func(c *options) { c.Limits.Rate = 1 })
		expectStatus(t, do(server, get(evaluations)), http.StatusOK)
		response := do(server, get(evaluations))
		for tries := 0; tries < 100 && response.Code == http.StatusOK; tries++ {
			response = do(server, get(evaluations))
		}
		expectProblem(t, response, 429, "rate-limit", "1 requests a second")
		expectStatus(t, do(server, get("/healthz")), http.StatusOK)
	})
}

// heldEngine is the native one, with each run held back until release is closed.
func heldEngine(started chan<- struct{}, release <-chan struct{}) engine.Engine {
	return func(ctx context.Context, use func(core.Carrier) error) error {
		started <- struct{}{}
		<-release
		return engine.Native(ctx, use)
	}
}

func TestEngineFailures(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		var log strings.Builder
		failing := func(fail func() error) *httptest.ResponseRecorder {
			return do(newAPI(t, db, func(c *options) {
				c.Log = slog.New(slog.NewTextHandler(&log, nil))
				c.Engine = func(context.Context, func(core.Carrier) error) error { return fail() }
			}), smallRun())
		}
		expectProblem(t, failing(func() error { return fmt.Errorf("%w: 64 MiB", host.ErrOutOfMemory) }), 422, "memory-limit", "64 MiB")
		for cause, fail := range map[string]func() error{
			"a trap":  func() error { return errors.New("a trap") },
			"a panic": func() error { panic("a panic") },
		} {
			p := expectProblem(t, failing(fail), 500, "internal", "log")
			if strings.Contains(p.Detail, cause) || !strings.Contains(log.String(), cause) {
				t.Errorf("%q belongs in the log alone: detail %q, log %q", cause, p.Detail, &log)
			}
		}
	})
}

// listen serves handler on a free port until ctx ends, and then sends Serve's result.
func listen(ctx context.Context, t *testing.T, handler http.Handler) (address string, served <-chan error) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	result := make(chan error, 1)
	go func() { result <- api.Serve(ctx, listener, handler) }()
	return listener.Addr().String(), result
}

// post sends request over the network, and returns the status, or zero if none came.
func post(ctx context.Context, address string, request *http.Request) int {
	request.RequestURI, request.URL.Scheme, request.URL.Host = "", "http", address
	response, err := http.DefaultClient.Do(request.WithContext(ctx))
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestASlowUploadIsCutOff(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		address, _ := listen(t.Context(), t, newAPI(t, db, func(c *options) { c.Limits.Transfer = 20 * time.Millisecond }))
		request := smallRun()
		stalled, writer := io.Pipe()
		defer writer.Close()
		request.Body, request.ContentLength = io.NopCloser(io.MultiReader(io.LimitReader(request.Body, 200), stalled)), -1
		if status := post(t.Context(), address, request); status != http.StatusRequestTimeout {
			t.Errorf("got %d", status)
		}
	})
}

func TestARunEndsWhenItsClientLeaves(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		client, leave := context.WithCancel(t.Context())
		ended := make(chan error)
		address, _ := listen(t.Context(), t, newAPI(t, db, func(c *options) {
			c.Limits.RunTime = time.Minute
			c.Engine = func(ctx context.Context, _ func(core.Carrier) error) error {
				leave()
				<-ctx.Done()
				ended <- ctx.Err()
				return ctx.Err()
			}
		}))
		post(client, address, smallRun())
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the run ended with %v", err)
		}
	})
}

func TestShutdownLetsARunFinish(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		started, release := make(chan struct{}), make(chan struct{})
		ctx, stop := context.WithCancel(t.Context())
		address, served := listen(ctx, t, newAPI(t, db, func(c *options) { c.Engine = heldEngine(started, release) }))
		status := make(chan int)
		go func() { status <- post(t.Context(), address, smallRun()) }()
		<-started
		stop()
		for post(t.Context(), address, get("/healthz")) != 0 {
			time.Sleep(time.Millisecond)
		}
		close(release)
		if got, err := <-status, <-served; got != http.StatusOK || err != nil {
			t.Errorf("the run gave %d, and the server %v", got, err)
		}
	})
}
