package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/server/internal/store"
)

const sweeps = "/api/v1/sweeps"

func smallSweep(query string) *http.Request {
	const busy = "version: 1\napps: [{name: a, queue: a, tasks: [{name: t, count: 24, resources: {memory: 2Gi}, duration: 1m}]}]"
	return upload(sweeps+twoNodes+query, "q.xml", queues("100"), "s.yaml", busy)
}

func TestASweepRanksItsGrid(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, nil)
		path := submit(t, server, smallSweep("&nodes=8&set=yarn.scheduler.capacity.root.a.capacity=90,100&seeds=1-2&rank=makespan"))
		w := await[store.Sweep](t, server, path)
		if w.State != store.Done || w.Runs != (store.RunCounts{Total: 8, Done: 4, Failed: 4}) {
			t.Fatalf("got %+v", w)
		}
		var rows []string
		for _, row := range w.Table.Rows {
			rows = append(rows, fmt.Sprint(row.Rank, row.Values[:2], row.Runs, row.Error != nil))
		}
		if got := strings.Join(rows, "; "); got != "1 [100 8] 2 false; 2 [100 2] 2 false; 0 [90 2] 0 true; 0 [90 8] 0 true" {
			t.Errorf("the rows are %s", got)
		}
		if best := decode[store.Sweep](t, do(server, get(path+"?rank=utilization&queue=root.a")), 200).Table.Rows[0]; best.Values[1] != "2" {
			t.Errorf("the fullest cluster is %v", best)
		}
		if csv := do(server, get(path+"/csv")).Body.String(); strings.Count(csv, "\n") != 5 || !strings.Contains(csv, "makespan,makespanLow,makespanHigh") {
			t.Errorf("the CSV is %s", csv)
		}
		expectProblem(t, do(server, get(path+"?queue=root.b")), 400, "bad-request", "root.a")
		expectProblem(t, do(server, get(path+"?rank=speed")), 400, "bad-request", "makespan")

		runs := decode[struct{ Evaluations []store.Evaluation }](t, do(server, get(evaluations+"?state=done&sweep="+w.ID)), 200).Evaluations
		if listed := decode[struct{ Sweeps []store.Sweep }](t, do(server, get(sweeps)), 200).Sweeps; len(runs) != 4 || len(listed) != 1 || listed[0].Runs != w.Runs {
			t.Fatalf("%d runs are listed, and the sweeps %+v", len(runs), listed)
		}
		expectProblem(t, do(server, remove(evaluations+"/"+runs[0].ID)), 409, "in-sweep", w.ID)
		expectStatus(t, do(server, remove(path)), http.StatusNoContent)
		expectStatus(t, do(server, get(evaluations+"/"+runs[0].ID)), http.StatusNotFound)
	})
}

func TestASweepCanBeCancelled(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, nil)
		path := submit(t, server, upload(sweeps+twoNodes+"&seeds=1-5", "q.xml", queues("100"), "s.yaml", endless))
		expectStatus(t, do(server, send(path+"/cancel", "")), http.StatusOK)
		if w := await[store.Sweep](t, server, path); w.State != store.Cancelled || w.Runs.Cancelled != 5 || w.Table.Rows[0].Rank != 0 {
			t.Errorf("got %+v", w)
		}
	})
}
