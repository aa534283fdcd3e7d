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
	"testing/synctest"
	"time"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/api"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/wasm/host"
)

func smallRun() *http.Request { return upload(sized, "q.xml", queues("100"), "day.tsv", trace) }

func TestLargeRequestsAreRefused(t *testing.T) {
	server := newAPI(t, func(c *api.Config) { c.Limits.BodyMiB, c.Limits.Files = 1, 2 })
	large := strings.Repeat("#", 1<<20)
	unannounced := upload(sized, "a", large)
	unannounced.ContentLength = -1
	expectProblem(t, do(server, upload(sized, "a", large)), 413, "too-large", "1 MiB")
	expectProblem(t, do(server, unannounced), 413, "too-large", "1 MiB")
	expectProblem(t, do(server, upload(sized, "a", "", "b", "", "c", "")), 413, "too-large", "2 files")
}

func TestALongRunIsStopped(t *testing.T) {
	const endless = `version: 1
apps: [{name: a, queue: a, count: 100, tasks: [{name: t, count: 900000, resources: {memory: 1Gi}, duration: 3s}]}]`
	server := newAPI(t, func(c *api.Config) { c.Limits.RunTime = 20 * time.Millisecond })
	expectProblem(t, do(server, upload(sized, "q.xml", queues("100"), "s.yaml", endless)), 422, "time-limit", "20ms")
}

func TestRunsTakeTurnsAndTheQueueIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started, release := make(chan struct{}, 9), make(chan struct{})
		server := newAPI(t, func(c *api.Config) {
			c.Limits.Running, c.Limits.Waiting = 2, 1
			c.Engine = heldEngine(started, release)
		})
		statuses := make(chan int, 3)
		for range 3 {
			go func() { statuses <- do(server, smallRun()).Code }()
		}
		synctest.Wait()
		if len(started) != 2 {
			t.Errorf("%d runs started, want 2", len(started))
		}
		refused := do(server, smallRun())
		if expectProblem(t, refused, 429, "busy", "3 requests"); refused.Header().Get("Retry-After") == "" {
			t.Error("no Retry-After")
		}
		close(release)
		for range 3 {
			if status := <-statuses; status != http.StatusOK {
				t.Errorf("an admitted request gave %d", status)
			}
		}
		if status := do(server, smallRun()).Code; status != http.StatusOK {
			t.Errorf("afterwards a request gave %d", status)
		}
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
	var log strings.Builder
	failing := func(fail func() error) *httptest.ResponseRecorder {
		return do(newAPI(t, func(c *api.Config) {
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
	address, _ := listen(t.Context(), t, newAPI(t, func(c *api.Config) { c.Limits.Transfer = 20 * time.Millisecond }))
	request := smallRun()
	stalled, writer := io.Pipe()
	defer writer.Close()
	request.Body, request.ContentLength = io.NopCloser(io.MultiReader(io.LimitReader(request.Body, 200), stalled)), -1
	if status := post(t.Context(), address, request); status != http.StatusRequestTimeout {
		t.Errorf("got %d", status)
	}
}

func TestARunEndsWhenItsClientLeaves(t *testing.T) {
	client, leave := context.WithCancel(t.Context())
	ended := make(chan error)
	address, _ := listen(t.Context(), t, newAPI(t, func(c *api.Config) {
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
}

func TestShutdownLetsARunFinish(t *testing.T) {
	started, release := make(chan struct{}), make(chan struct{})
	ctx, stop := context.WithCancel(t.Context())
	address, served := listen(ctx, t, newAPI(t, func(c *api.Config) { c.Engine = heldEngine(started, release) }))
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
}
