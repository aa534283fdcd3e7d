package export

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/scenario"
)

func exported(t *testing.T, table Table) [][]string {
	t.Helper()
	const text = `config: {yarn.scheduler.capacity.root.queues: default, yarn.scheduler.capacity.root.default.capacity: 100}
nodes: [{name: n}]
apps:
  - {name: "=1+1", user: "@ana", am: none, tasks: [{count: 3, duration: 1m}]}
  - {name: 'a, "b"', user: "007", am: none, queue: "-x"}`
	engine := core.NewEngine(core.Host{})
	result, err := core.Run(t.Context(), engine, core.Input{Files: []scenario.File{{Name: "s.yaml", Data: []byte(text)}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	written, err := CSV(t.Context(), engine, result, table)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(written)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestNamesStayText(t *testing.T) {
	rows := exported(t, Apps)
	if !slices.Equal(rows[1][:4], []string{"'=1+1", "'@ana", "root.default", "finished"}) || !slices.Equal(rows[2][:4], []string{`a, "b"`, "007", "'-x", "rejected"}) {
		t.Errorf("got %q", rows)
	}
}

func TestQueuesHaveTheirUseOverTime(t *testing.T) {
	rows := exported(t, Queues)
	if !slices.ContainsFunc(rows, func(row []string) bool {
		return slices.Equal(row[1:], []string{"root.default", "", "memory", "3072", "3072", "0", "8192", "8192"})
	}) {
		t.Errorf("got %q", rows[:10])
	}
}
