package api_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/store"
)

const (
	evaluations = "/api/v1/evaluations"
	twoNodes    = "?nodes=2&nodeSize=memory=8Gi,vcores=4"
)

func storedRun(query string) *http.Request {
	return upload(evaluations+twoNodes+query, "q.xml", queues("100"), "day.tsv", trace)
}

func endlessRun() *http.Request {
	return upload(evaluations+twoNodes, "q.xml", queues("100"), "s.yaml", endless)
}

func TestAStoredEvaluationKeepsItsReportAndItsInput(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, nil)
		direct := do(server, upload(sized+"&until=2m", "q.xml", queues("100"), "day.tsv", trace))
		path := submit(t, server, storedRun("&until=2m&name=a%00%E2%9C%93"))
		e := await[store.Evaluation](t, server, path)
		if string(e.Report) != strings.TrimSpace(direct.Body.String()) {
			t.Errorf("the stored report is\n%s\nand the direct one\n%s", e.Report, direct.Body)
		}
		if e.State != store.Done || e.Cached || e.Name != "a\x00✓" || e.Digest != decode[report.Report](t, direct, 200).Digest || !*e.Passed || e.FinishedAt.Before(e.StartedAt) {
			t.Errorf("got %+v", e)
		}
		if in := e.Input; in.Until != "2m" || in.Nodes != 2 || len(in.Files) != 2 || in.Files[1].Name != "day.tsv" {
			t.Fatalf("the input is %+v", in)
		}
		if file := do(server, get(path+"/files/"+e.Input.Files[1].SHA256)); file.Body.String() != trace || file.Header().Get("Content-Type") != "application/octet-stream" {
			t.Errorf("the trace comes back as %q, with %v", file.Body, file.Header())
		}
		expectProblem(t, do(server, get(path+"/files/00")), 404, "not-found", "00")
		want := do(server, upload(sized+"&until=2m&csv=queues", "q.xml", queues("100"), "day.tsv", trace)).Body.String()
		if got := do(server, get(path+"/csv/queues")).Body.String(); got != want || !strings.HasPrefix(got, "timeMs,") {
			t.Errorf("the stored table is %.200q, and the direct one %.200q", got, want)
		}
	})
}

func TestAFailedEvaluationKeepsItsFindings(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, nil)
		path := submit(t, server, upload(evaluations+twoNodes, "q.xml", queues("90"), "empty.tsv", ""))
		if e := await[store.Evaluation](t, server, path); e.State != store.Failed || e.Error.Findings == nil || e.Report != nil {
			t.Errorf("got %+v", e)
		}
		expectProblem(t, do(server, get(path+"/csv/apps")), 409, "no-result", "failed")
	})
}

func TestAnIdenticalRequestIsAnsweredFromTheSameBuildOnly(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, nil)
		first := submit(t, server, storedRun(""))
		want := await[store.Evaluation](t, server, first)

		again := decode[store.Evaluation](t, do(server, storedRun("&name=again")), http.StatusAccepted)
		if again.State != store.Done || !again.Cached || again.ID == want.ID {
			t.Errorf("the second is %+v", again)
		}
		if direct := do(server, smallRun()); direct.Header().Get("Cache-Status") == "" || strings.TrimSpace(direct.Body.String()) != string(want.Report) {
			t.Errorf("evaluate gave %v %s", direct.Header(), direct.Body)
		}
		expectStatus(t, do(server, remove(first)), http.StatusNoContent)
		if kept := await[store.Evaluation](t, server, evaluations+"/"+again.ID); string(kept.Report) != string(want.Report) {
			t.Errorf("without the first, the second has %s", kept.Report)
		}
		expectStatus(t, do(server, get(evaluations+"/"+again.ID+"/csv/apps")), http.StatusOK)

		upgraded := newAPI(t, db, func(o *options) { o.Build, o.workers = "two", 0 })
		for name, response := range map[string]*httptest.ResponseRecorder{"option": do(server, storedRun("&until=1s")), "build": do(upgraded, storedRun(""))} {
			if e := decode[store.Evaluation](t, response, http.StatusAccepted); name == "option" && e.Cached || e.Cached && e.StartedAt.IsZero() {
				t.Errorf("with another %s it was answered from the store", name)
			}
		}
		if do(upgraded, smallRun()).Header().Get("Cache-Status") != "" {
			t.Error("another build's evaluate was answered from the store")
		}
	})
}

func TestEvaluationsAreListedInPages(t *testing.T) {
	type list struct {
		Evaluations []store.Evaluation
		Next        string
	}
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, func(o *options) { o.workers = 0 })
		var paths, names []string
		for i := range 6 {
			paths = append(paths, submit(t, server, storedRun(fmt.Sprint("&name=", i))))
		}
		submit(t, server, smallSweep("&seeds=1-2"))
		for pages, query := 1, "?limit=2"; ; pages++ {
			page := decode[list](t, do(server, get(evaluations+query)), http.StatusOK)
			for _, e := range page.Evaluations {
				names = append(names, e.Name)
			}
			if query = "?limit=2&after=" + page.Next; page.Next == "" {
				if pages != 3 || !slices.Equal(names, strings.Fields("5 4 3 2 1 0")) {
					t.Errorf("%d pages had %v", pages, names)
				}
				break
			}
		}
		expectStatus(t, do(server, send(paths[2]+"/cancel", "")), http.StatusOK)
		if page := decode[list](t, do(server, get(evaluations+"?state=cancelled")), http.StatusOK); len(page.Evaluations) != 1 || page.Evaluations[0].Name != "2" {
			t.Errorf("the cancelled ones are %+v", page)
		}
	})
}

// followUntil reads events until one satisfies wanted, and returns a function that reads the rest and gives the last.
func followUntil(t *testing.T, server http.Handler, path string, wanted func(store.Evaluation) bool) (last func() store.Evaluation) {
	t.Helper()
	live := httptest.NewServer(server)
	t.Cleanup(live.Close)
	response, err := http.Get(live.URL + path + "/events")
	must(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	if kind := response.Header.Get("Content-Type"); kind != "text/event-stream" {
		t.Errorf("the content type is %q", kind)
	}
	lines := bufio.NewScanner(response.Body)
	read := func(until func(store.Evaluation) bool) (e store.Evaluation) {
		for !until(e) && lines.Scan() {
			if data, isEvent := strings.CutPrefix(lines.Text(), "data: "); isEvent {
				e = store.Evaluation{}
				must(t, json.Unmarshal([]byte(data), &e))
			}
		}
		return e
	}
	if e := read(wanted); !wanted(e) {
		t.Fatalf("the events ended with %+v", e)
	}
	return func() store.Evaluation { return read(func(store.Evaluation) bool { return false }) }
}

func isUnderWay(e store.Evaluation) bool { return e.Progress != nil && e.Progress.Containers > 0 }

func TestARunShowsItsProgressAndCanBeStopped(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		stopped := make(chan error, 2)
		server := newAPI(t, db, func(o *options) {
			o.Engine = func(ctx context.Context, use func(core.Carrier) error) (err error) {
				defer func() { stopped <- err }()
				return engine.Native(ctx, use)
			}
		})
		path := submit(t, server, endlessRun())
		last := followUntil(t, server, path, isUnderWay)
		if e := decode[store.Evaluation](t, do(server, send(path+"/cancel", "")), http.StatusOK); e.State != store.Cancelled {
			t.Errorf("cancel gave %+v", e)
		}
		if e, err := last(), <-stopped; e.State != store.Cancelled || e.Progress != nil || err == nil {
			t.Errorf("the last event is %+v, and the run ended with %v", e, err)
		}

		path = submit(t, server, endlessRun())
		last = followUntil(t, server, path, isUnderWay)
		expectStatus(t, do(server, remove(path)), http.StatusNoContent)
		last()
		<-stopped
		for _, request := range []*http.Request{get(path), get(path + "/events"), remove(path), send(path+"/cancel", "")} {
			expectProblem(t, do(server, request), 404, "not-found", "evaluation")
		}
	})
}

func TestRetentionDeletesOnlyWhatHasEnded(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, func(o *options) { o.workers = 0 })
		ended, waiting := submit(t, server, storedRun("")), submit(t, server, storedRun(""))
		endedSweep, waitingSweep := submit(t, server, smallSweep("&seeds=1-2")), submit(t, server, smallSweep("&seeds=1-2"))
		do(server, send(ended+"/cancel", ""))
		do(server, send(endedSweep+"/cancel", ""))
		for _, c := range []struct {
			age  time.Duration
			want int
		}{{time.Hour, 0}, {-time.Second, 2}} {
			if deleted, err := db.Expire(t.Context(), time.Now().Add(-c.age)); deleted != c.want || err != nil {
				t.Errorf("%d were older than %v, want %d; %v", deleted, c.age, c.want, err)
			}
		}
		for path, status := range map[string]int{ended: 404, endedSweep: 404, waiting: 200, waitingSweep: 200} {
			expectStatus(t, do(server, get(path)), status)
		}
	})
}
