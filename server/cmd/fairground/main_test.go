package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this test binary on PATH as fairground, so the tests run real processes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"fairground": main})
}

// TestScripts runs testdata/*.txtar.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": status},
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join("testdata", "common")))
		},
	})
}

// status is the script command "status N PROGRAM ARG...", which expects that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(exitCode(ts.Exec(args[1], args[2:]...))); got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func TestInterruptEndsARunCleanly(t *testing.T) {
	// The run would take far longer than the test may.
	const endless = `version: 1
nodes: [{name: n, count: 1000, resources: {memory: 16Gi, vcores: 8}}]
apps: [{name: a, queue: etl, count: 100, tasks: [{name: t, count: 900000, resources: {memory: 1Gi}, duration: 3s}]}]
`
	run := exec.CommandContext(t.Context(), "fairground", "run", "testdata/common/capacity-scheduler.xml", "/dev/stdin")
	var stdout, stderr strings.Builder
	run.Stdout, run.Stderr = &stdout, &stderr
	stdin, err := run.StdinPipe()
	must(t, err)
	must(t, run.Start())
	// More than a pipe holds: once it is written, the command is reading, and so catches signals.
	_, err = stdin.Write([]byte(endless + strings.Repeat("# padding\n", 20_000)))
	must(t, err)
	must(t, stdin.Close())
	must(t, run.Process.Signal(os.Interrupt))
	if code := exitCode(run.Wait()); code != 130 || stdout.Len() > 0 || stderr.String() != "fairground: interrupted\n" {
		t.Errorf("status %d, output %q, messages %q", code, &stdout, &stderr)
	}
}

// serve starts the server on a free port and returns its address. When the test
// ends it interrupts the server, which must then exit with success.
func serve(t *testing.T) string {
	t.Helper()
	server := exec.Command("fairground", "serve", "--listen", "127.0.0.1:0")
	server.Stderr = t.Output()
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		must(t, server.Wait())
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(strings.TrimPrefix(line, "Fairground is at "))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
