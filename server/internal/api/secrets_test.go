package api_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/secrettest"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/redaction"
	"github.com/fairground-sim/fairground/server/internal/store"
	"github.com/fairground-sim/fairground/wasm/host"
)

// watchedServer fails the test if the secret is in any reply or, at the end, in the log or the data folder.
func watchedServer(t *testing.T) http.Handler {
	dir := t.TempDir()
	logFile, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	db, err := store.OpenFolder(t.Context(), dir, storeOptions)
	must(t, err)
	t.Cleanup(func() {
		defer db.Close()
		must(t, logFile.Close())
		for _, name := range []string{"log", "fairground.db", "fairground.db-wal"} {
			data, err := os.ReadFile(filepath.Join(dir, name))
			must(t, err)
			if len(data) == 0 || secrettest.Holds(data) {
				t.Errorf("%s is empty, or holds the secret", name)
			}
		}
	})
	server := newAPI(t, db, func(o *options) {
		o.Log = slog.New(slog.NewTextHandler(logFile, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response := do(server, r)
		if secrettest.Holds(response.Body.Bytes()) {
			t.Errorf("the reply to %s %s holds the secret: %.600s", r.Method, r.URL, response.Body)
		}
		for name, values := range response.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(response.Code)
		_, _ = w.Write(response.Body.Bytes())
	})
}

// parts gives a sample's files as upload takes them.
func parts(part string, sample secrettest.Sample) (files []string) {
	for _, file := range sample.Files {
		files = append(files, part+":"+file.Name, string(file.Data))
	}
	return files
}

// readBack gets an evaluation and each of its files.
func readBack(t *testing.T, server http.Handler, path string) store.Evaluation {
	e := await[store.Evaluation](t, server, path)
	for _, file := range e.Input.Files {
		expectStatus(t, do(server, get(path+"/files/"+file.SHA256)), http.StatusOK)
	}
	return e
}

func TestNoSecretIsStoredServedOrLogged(t *testing.T) {
	server := watchedServer(t)
	for _, sample := range slices.Concat(secrettest.Samples(), secrettest.Unreadable()) {
		files := parts("files", sample)
		direct := do(server, upload("/api/v1/evaluate", files...))
		do(server, upload("/api/v1/check", files...))
		do(server, upload("/api/v1/explain?app=etl", files...))
		do(server, upload("/api/v1/compare", slices.Concat(parts("a", sample), parts("b", sample))...))

		accepted := decode[store.Evaluation](t, do(server, upload("/api/v1/evaluations", files...)), http.StatusAccepted)
		stored := readBack(t, server, "/api/v1/evaluations/"+accepted.ID)
		if len(accepted.LeftOut) == 0 || !slices.Equal(accepted.LeftOut, stored.LeftOut) {
			t.Errorf("%s: the client is told %v, and later %v", sample.Name, accepted.LeftOut, stored.LeftOut)
		}
		if direct.Code != http.StatusOK {
			if stored.Error == nil || stored.Error.Status != direct.Code {
				t.Errorf("%s: evaluate gives %s, and the stored run %+v", sample.Name, direct.Body, stored.Error)
			}
			continue
		}
		if diff := cmp.Diff(strings.TrimSpace(direct.Body.String()), string(bytes.TrimSpace(stored.Report))); diff != "" {
			t.Errorf("%s: the reports differ (-whole files +stored files):\n%s", sample.Name, diff)
		}
		if do(server, upload("/api/v1/evaluate", files...)).Header().Get("Cache-Status") == "" {
			t.Errorf("%s: the same files do not get the stored result", sample.Name)
		}
	}
	expectStatus(t, do(server, get("/api/v1/evaluations?limit=500")), http.StatusOK)
}

func TestASweepsVariantsAndSettingsAreRedacted(t *testing.T) {
	const (
		work = "nodes: [{name: n, resources: {memory: 16Gi, vcores: 8}}]\napps: [{name: a, queue: a, tasks: [{count: 4, duration: 10s}]}]\n" +
			"config: {site.small: 512, site.large: 4096, " +
			"yarn.scheduler.capacity.root.queues: a, yarn.scheduler.capacity.root.a.capacity: 100}\n"
		variant = "<configuration><property><name>ssl.password</name><value>" + secrettest.Mark + "</value></property></configuration>"
	)
	server := watchedServer(t)
	// The settings refer to properties that nothing else reads.
	path := submit(t, server, upload("/api/v1/sweeps?seeds=1-2&set=yarn.scheduler.minimum-allocation-mb=${site.small},${site.large}",
		"work.yaml", work, "variants:one.xml", variant, "variants:two.xml", "<!-- "+secrettest.Mark+" -->"+variant))
	w := await[store.Sweep](t, server, path)
	if w.Runs.Done != 8 || len(w.LeftOut) != 2 || !strings.Contains(w.LeftOut[0].Message, "ssl.password") {
		t.Errorf("the runs are %+v, and left out is %v", w.Runs, w.LeftOut)
	}
	digests := map[string]string{}
	for _, row := range w.Table.Rows {
		digests[row.Values[1]] = row.Digests[0]
	}
	if len(digests) != 2 || digests["${site.small}"] == digests["${site.large}"] {
		t.Errorf("the digests by setting are %v", digests)
	}

	// Such a setting may be refused, as nothing reads it. It must not be kept.
	do(server, upload("/api/v1/sweeps?set=fs.s3a.secret.key="+secrettest.Mark+",other", "work.yaml", work))
	for _, w := range decode[struct{ Sweeps []store.Sweep }](t, do(server, get("/api/v1/sweeps")), http.StatusOK).Sweeps {
		await[store.Sweep](t, server, "/api/v1/sweeps/"+w.ID)
		expectStatus(t, do(server, get("/api/v1/sweeps/"+w.ID+"/csv")), http.StatusOK)
		runs := decode[struct{ Evaluations []store.Evaluation }](t, do(server, get("/api/v1/evaluations?sweep="+w.ID)), http.StatusOK)
		for _, run := range runs.Evaluations {
			if e := readBack(t, server, "/api/v1/evaluations/"+run.ID); len(e.LeftOut) == 0 {
				t.Errorf("run %s does not say what was left out", e.ID)
			}
		}
	}
}

// failingCore is a core whose calls fail in a given way.
type failingCore func(context.Context) error

func (f failingCore) Call(ctx context.Context, _ []byte) ([]byte, error) { return nil, f(ctx) }

func TestFilesThatCannotBeRedactedWithinTheLimitsAreNotStored(t *testing.T) {
	for code, failing := range map[string]failingCore{
		"memory-limit": func(context.Context) error { return host.ErrOutOfMemory },
		"time-limit": func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		},
	} {
		started := 0
		firstFails := func(ctx context.Context, use func(core.Carrier) error) error {
			if started++; started == 1 {
				return use(failing)
			}
			return engine.Native(ctx, use)
		}
		limited := storeOptions
		limited.Redact = redaction.New(firstFails, 1, time.Second)
		db, err := store.OpenFolder(t.Context(), t.TempDir(), limited)
		must(t, err)
		t.Cleanup(db.Close)
		server := newAPI(t, db, nil)
		send := func() *http.Request { return upload("/api/v1/evaluations", "a.yaml", "version: 1") }
		expectProblem(t, do(server, send()), http.StatusUnprocessableEntity, code, "")
		if list := do(server, get("/api/v1/evaluations")).Body.String(); !strings.Contains(list, "[]") {
			t.Errorf("%s: the evaluations are %s", code, list)
		}
		submit(t, server, send())
		submit(t, server, send())
		if started != 2 {
			t.Errorf("%s: %d cores were started, want one that failed and one that is reused", code, started)
		}
	}
}

func TestAFixQuotesNoCommentOfTheAllocationFile(t *testing.T) {
	const work = "nodes: {name: n}\napps: {name: x, count: 2, queue: a, tasks: {duration: 5m}}"
	allocations := "<allocations><!-- " + secrettest.Mark + " --><queue name='a'><maxRunningApps>1</maxRunningApps></queue></allocations>"
	response := do(watchedServer(t), upload("/api/v1/explain?app=x-1", "files:fair.xml", allocations, "files:s.yaml", work))
	if body := response.Body.String(); !strings.Contains(body, "allocations:") || strings.Contains(body, secrettest.Mark) {
		t.Errorf("got %s", body)
	}
}
