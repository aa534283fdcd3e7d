package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/server/internal/store"
)

func TestOnlyKnownHostsAndOriginsAreAnswered(t *testing.T) {
	server := newAPI(t, sqlite(t), nil)
	for host, status := range map[string]int{
		"127.0.0.1:8080": 200, "[::1]:8080": 200, "LOCALHOST": 200, "example.com:443": 200,
		"example.org": 403, "127.0.0.1.example.org": 403, "localhost.example.org:8080": 403, "": 403,
	} {
		request := get(evaluations)
		if request.Host = host; do(server, request).Code != status {
			t.Errorf("the host %q was not answered with %d", host, status)
		}
	}
	expectProblem(t, do(server, with(get(evaluations), "Origin", "http://example.org")), 403, "cross-origin", "")
	expectProblem(t, do(server, with(storedRun(""), "Origin", "http://example.com:81")), 403, "cross-origin", "")
	expectStatus(t, do(server, with(get(evaluations), "Origin", "http://example.com")), http.StatusOK)
}

func TestATokenGuardsAllButThePageAndTheHealthChecks(t *testing.T) {
	server := newAPI(t, sqlite(t), func(o *options) { o.Access.Token = "sesame" })
	paths := decode[struct{ Paths map[string]map[string]any }](t, do(server, get("/api/v1/openapi.json")), http.StatusOK).Paths
	if len(paths) < 25 {
		t.Fatalf("the document has only %d paths", len(paths))
	}
	for path, operations := range paths {
		for method := range operations {
			request := get(strings.NewReplacer("{", "", "}", "").Replace(path))
			request.Method = strings.ToUpper(method)
			if response := do(server, with(request, "Authorization", "Bearer sesam")); strings.HasSuffix(path, "z") {
				expectStatus(t, response, http.StatusOK)
			} else {
				expectProblem(t, response, 401, "needs-token", "Bearer")
			}
		}
	}
	expectStatus(t, do(server, with(get(evaluations), "Authorization", "bearer sesame")), http.StatusOK)
	for _, open := range []string{"/", "/api/v1/docs", "/api/v1/docs/swagger-ui.css"} {
		expectStatus(t, do(server, get(open)), http.StatusOK)
	}
}

func TestMetricsCountRequestsAndTheQueue(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, func(o *options) { o.workers = 0 })
		do(server, get(submit(t, server, storedRun(""))))
		metrics := do(server, get("/metrics")).Body.String()
		for _, line := range []string{
			`fairground_evaluations{state="queued"} 1`, `fairground_http_request_duration_seconds_count{route="/api/v1/evaluations/:id",status="200"} 1`,
		} {
			if !strings.Contains(metrics, line+"\n") {
				t.Errorf("the metrics lack %s", line)
			}
		}
	})
}
