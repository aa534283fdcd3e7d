package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/server/internal/store"
)

func TestAnInterruptedSweepPrintsTheRowsThatAreDone(t *testing.T) {
	dir, address := t.TempDir(), serve(t, "--workers", "2", "--engine", "native")
	for name, text := range map[string]string{
		"short.yaml": "apps: [{name: a, queue: etl}]",
		"long.yaml":  "apps: [{name: a, queue: etl, count: 100, tasks: [{count: 900000, duration: 3s}]}]",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	sweep := exec.CommandContext(t.Context(), "fairground", "sweep", "testdata/common/capacity-scheduler.xml", "--nodes", "1000", "--csv",
		"--variants", filepath.Join(dir, "short.yaml")+","+filepath.Join(dir, "long.yaml"), "--server", address)
	var stdout, stderr strings.Builder
	sweep.Stdout, sweep.Stderr = &stdout, &stderr
	must(t, sweep.Start())
	eventually(func() bool {
		listed := getJSON[struct{ Sweeps []store.Sweep }](t, address+"api/v1/sweeps").Sweeps
		return len(listed) == 1 && listed[0].Runs.Done+listed[0].Runs.Failed > 0
	})
	must(t, sweep.Process.Signal(os.Interrupt))
	code := exitCode(sweep.Wait())
	if rows := stdout.String(); code != 130 || !strings.Contains(rows, "short.yaml") || strings.Contains(rows, "long.yaml") || !strings.Contains(stderr.String(), "1 of the sweep's 2 rows") {
		t.Errorf("status %d, output %q, messages %q", code, rows, &stderr)
	}
}
