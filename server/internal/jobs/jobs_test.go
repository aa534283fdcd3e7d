package jobs_test

import (
	"context"
	"database/sql"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/jobs"
	"github.com/fairground-sim/fairground/server/internal/redaction"
	"github.com/fairground-sim/fairground/server/internal/store"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

var storeOptions = store.Options{Redact: redaction.New(engine.Native, 1, time.Minute), Log: slog.New(slog.DiscardHandler)}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func work(t *testing.T, db *store.Store) {
	pool := must(jobs.New(jobs.Config{
		Store: db, Engine: engine.Native, Workers: 1, RunTime: time.Minute, LostAfter: time.Second, Log: slog.New(slog.DiscardHandler), Metrics: prometheus.NewRegistry(),
	}))
	ended := make(chan error)
	go func() { ended <- pool.Run(t.Context()) }()
	t.Cleanup(func() { <-ended })
}

func open(t *testing.T, dir string) *store.Store {
	db := must(store.OpenFolder(t.Context(), dir, storeOptions))
	t.Cleanup(db.Close)
	return db
}

func await(t *testing.T, db *store.Store, id string) *store.Evaluation {
	for ; ; time.Sleep(10 * time.Millisecond) {
		if e := must(db.Evaluation(t.Context(), id)); e.State.Final() {
			return e
		}
	}
}

// vanishing is a queue whose jobs no worker ever finishes.
func vanishing(context.Context, *sql.Tx, []string, bool) ([]int64, error) { return []int64{-1}, nil }

func submitToVanish(t *testing.T, db *store.Store) string {
	example := must(core.Send(t.Context(), core.NewEngine(core.Host{}), core.Request{Examples: &struct{}{}})).Examples[0]
	return must(db.Submit(t.Context(), store.Submission{Inputs: []core.Input{{Files: example.Files, Until: "1m"}}, MostQueued: 9}, vanishing))
}

func TestASilentWorkersRunGoesToAnotherAndHasOneResult(t *testing.T) {
	db := open(t, t.TempDir())
	work(t, db)
	await(t, db, submitToVanish(t, db)) // the pool is now past its start
	id := submitToVanish(t, db)
	digest := await(t, db, id).Digest

	if holds := must(db.Heartbeat(t.Context(), store.Claim{Evaluation: id, Job: -1}, store.Progress{})); holds {
		t.Error("the silent worker's claim still holds")
	}
	if err := db.Finish(t.Context(), id, "late", &report.Report{Digest: "late"}); err != nil || digest == "" || await(t, db, id).Digest != digest {
		t.Errorf("the digest was %q, and after a late result (%v) is %q", digest, err, await(t, db, id).Digest)
	}
}

func TestARunThatKeepsLosingItsWorkerFails(t *testing.T) {
	db := open(t, t.TempDir())
	id := submitToVanish(t, db)
	for range 5 {
		if err := db.Requeue(t.Context(), must(db.ActiveClaims(t.Context()))[0], vanishing); err != nil {
			t.Fatal(err)
		}
	}
	if e := must(db.Evaluation(t.Context(), id)); e.State != store.Failed || e.Error.Code != "worker-lost" {
		t.Errorf("got %+v", e)
	}
}

// restore makes a data folder from the dump of one that release 0.1.0 left when it was killed. The dump is never made anew.
func restore(t *testing.T, afterwards string) string {
	dir := t.TempDir()
	db := must(sql.Open("sqlite", filepath.Join(dir, "fairground.db")))
	defer db.Close()
	must(db.Exec(string(must(os.ReadFile("testdata/0.1.0.sql"))) + afterwards))
	return dir
}

func TestTheFirstReleasesDatabaseOpensAndItsWorkGoesOn(t *testing.T) {
	db, ctx, page := open(t, restore(t, "")), t.Context(), store.Page{Limit: 9}
	var states []string
	stored := must(db.Evaluations(ctx, "", "", page))
	for _, e := range stored {
		states = append(states, e.Name+" "+string(e.State))
	}
	if got := strings.Join(states, ", "); got != "waits queued, spins running, refused failed, plain done" {
		t.Fatalf("the evaluations are %s", got)
	}
	if text := string(must(db.Report(ctx, stored[3].ID))); !strings.Contains(text, `"digest":"`+stored[3].Digest) || stored[2].Error.Findings == nil {
		t.Errorf("the report is %.200s, and the failure %+v", text, stored[2].Error)
	}
	layout, results, err := db.Results(ctx, must(db.Sweeps(ctx, page))[0].ID)
	if best := must(must(layout, err).Rank(results, sweep.Ranking{})).Rows[0]; best.Values[0] != "4" || best.Runs != 2 {
		t.Errorf("the sweep's best row is %+v", best)
	}
	if plugins := must(db.Plugins(ctx, page)); len(plugins) != 1 || must(db.Module(ctx, plugins[0].ID)).Name != "spin.wasm" {
		t.Errorf("the plugins are %+v", plugins)
	}
	work(t, db)
	if waits, spins := await(t, db, stored[0].ID), await(t, db, stored[1].ID); waits.State != store.Done || spins.Error.Code != "policy-failed" {
		t.Errorf("they end as %+v and %+v", waits, spins)
	}
}

func TestALaterReleasesDatabaseIsLeftAlone(t *testing.T) {
	_, err := store.OpenFolder(t.Context(), restore(t, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1);"), storeOptions)
	if err == nil || !strings.Contains(err.Error(), "later release") {
		t.Errorf("got %v", err)
	}
}
