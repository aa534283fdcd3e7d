package main

import (
	"database/sql"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/server/internal/postgrestest"
	"github.com/fairground-sim/fairground/server/internal/store"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

// sweepOf200 has runs that are small, and that mostly differ in their digests.
var sweepOf200 = []string{
	"sweep", small, "testdata/service/longer.yaml", "--json", "--node-size", "memory=16Gi,vcores=8",
	"--nodes", "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20",
	"--set", "yarn.scheduler.minimum-allocation-mb=1024,1100,1200,1300,1400,1500,1600,1700,1800,1900",
}

var localTable = sync.OnceValues(func() ([]byte, error) { return exec.Command("fairground", sweepOf200...).Output() })

func getJSON[T any](t *testing.T, address string) (value T) {
	t.Helper()
	must(t, json.Unmarshal(fetch(t, http.MethodGet, address, "", nil), &value))
	return value
}

// eventually fails only by the test's own timeout, as a busy machine can take any time.
func eventually(holds func() bool) {
	for !holds() {
		time.Sleep(20 * time.Millisecond)
	}
}

// survive calls harm in the middle of a sweep on the server at address, and compares the results with a local sweep's.
func survive(t *testing.T, address, driver, source string, harm func()) {
	t.Helper()
	var remote strings.Builder
	client := exec.CommandContext(t.Context(), "fairground", append(sweepOf200, "--server", address)...)
	client.Stdout, client.Stderr = &remote, t.Output()
	must(t, client.Start())
	var before store.RunCounts
	eventually(func() bool {
		if sweeps := getJSON[struct{ Sweeps []store.Sweep }](t, address+"api/v1/sweeps").Sweeps; len(sweeps) > 0 {
			before = sweeps[0].Runs
		}
		return before.Done+before.Failed >= 20
	})
	if harm(); before.Queued == 0 {
		t.Fatalf("the harm came too late: %+v", before)
	}
	must(t, client.Wait())

	local, err := localTable()
	must(t, err)
	if diff := cmp.Diff(string(local), remote.String()); diff != "" {
		t.Errorf("the tables differ (-local +server):\n%s", diff)
	}
	var table sweep.Table
	must(t, json.Unmarshal(local, &table))
	digests := map[string]bool{}
	for _, row := range table.Rows {
		digests[row.Digests[0]] = true
	}
	db, err := sql.Open(driver, source)
	must(t, err)
	defer db.Close()
	var runs, results, losses int
	must(t, db.QueryRow(`SELECT count(*), (SELECT count(*) FROM results), sum(losses) FROM evaluations WHERE state = 'done'`).Scan(&runs, &results, &losses))
	if t.Logf("harmed at %+v; %d runs were taken from a lost worker", before, losses); runs != 200 || results != 200 || len(digests) < 100 {
		t.Errorf("%d runs are done, with %d results and %d different digests", runs, results, len(digests))
	}
}

func (p *process) startAgain(t *testing.T) {
	address, err := url.Parse(p.address)
	must(t, err)
	start(t, append(p.Args[1:], "--listen", address.Host)...)
}

func TestASweepSurvivesKillingTheServer(t *testing.T) {
	data := t.TempDir()
	server := startServer(t, "--data", data, "--engine", "native")
	survive(t, server.address, "sqlite", filepath.Join(data, "fairground.db"), func() {
		server.kill(t)
		server.startAgain(t)
	})
}

func TestASweepSurvivesOnPostgres(t *testing.T) {
	postgres, err := postgrestest.Start()
	must(t, err)
	t.Cleanup(postgres.Close)
	for name, harm := range map[string]func(t *testing.T, server, worker *process){
		"killing a worker": func(t *testing.T, _, worker *process) { worker.kill(t) },
		"killing the server": func(t *testing.T, server, _ *process) {
			server.kill(t)
			server.startAgain(t)
		},
		"restarting PostgreSQL": func(t *testing.T, server, _ *process) {
			must(t, postgres.Crash())
			response, err := http.Get(server.address + "readyz")
			must(t, err)
			if _ = response.Body.Close(); response.StatusCode != http.StatusServiceUnavailable {
				t.Errorf("without its database the server's readiness is %s", response.Status)
			}
			fetch(t, http.MethodGet, server.address+"healthz", "", nil)
			must(t, postgres.Resume())
		},
	} {
		t.Run(name, func(t *testing.T) {
			database, err := postgres.NewDatabase(t.Context())
			must(t, err)
			options := []string{"--database", database, "--engine", "native", "--lost-after", "3s", "--log-level", "error"}
			server := startServer(t, append(options, "--workers", "0")...)
			worker := start(t, append([]string{"worker", "--workers", "2"}, options...)...)
			start(t, append([]string{"worker", "--workers", "1"}, options...)...)
			survive(t, server.address, "pgx", database, func() { harm(t, server, worker) })
		})
	}
}

func TestStoppingHandsALongRunBackAndASpinningOneCanBeCancelled(t *testing.T) {
	shareCompiledCode(t)
	data := t.TempDir()
	server := startServer(t, "--data", data, "--workers", "1", "--plugin-call-fuel", "1e15", "--plugin-run-fuel", "1e15")
	client := exec.CommandContext(t.Context(), "fairground", "run", small,
		"--placement", "../../../build/out/tmp/fixtures/spin.wasm", "--server", server.address)
	client.Stderr = t.Output()
	must(t, client.Start())
	count := func(state string) int {
		return len(getJSON[struct{ Evaluations []store.Evaluation }](t, server.address+"api/v1/evaluations?state="+state).Evaluations)
	}
	eventually(func() bool { return count("running") == 1 })
	server.stop(t)

	server.startAgain(t)
	eventually(func() bool { return count("running") == 1 })
	must(t, client.Process.Signal(os.Interrupt))
	if code := exitCode(client.Wait()); code != 130 || count("cancelled") != 1 {
		t.Errorf("the client's status is %d, and %d runs are cancelled", code, count("cancelled"))
	}
	// The one worker is free again.
	fairground(t, "", "run", small, "--server", server.address)
}
