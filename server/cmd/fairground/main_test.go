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

// process is a command that runs until it is stopped.
type process struct {
	*exec.Cmd
	// address ends its first line of output, if that has one.
	address string
}

// start waits for the command's first line. When the test ends it interrupts
// the command, which must then exit with success, unless it has been killed.
func start(t *testing.T, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.Command("fairground", args...)}
	p.Stderr = t.Output()
	stdout, err := p.StdoutPipe()
	must(t, err)
	must(t, p.Start())
	t.Cleanup(func() {
		if p.ProcessState == nil {
			p.stop(t)
		}
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	_, p.address, _ = strings.Cut(strings.TrimSpace(line), " at ")
	return p
}

func (p *process) stop(t *testing.T) {
	t.Helper()
	must(t, p.Process.Signal(os.Interrupt))
	must(t, p.Wait())
}

func (p *process) kill(t *testing.T) {
	t.Helper()
	must(t, p.Process.Kill())
	_ = p.Wait()
}

func startServer(t *testing.T, args ...string) *process {
	t.Helper()
	return start(t, append([]string{"serve", "--listen", "127.0.0.1:0", "--log-level", "warn"}, args...)...)
}

// serve starts a server with an empty database on a free port, and returns its address.
func serve(t *testing.T, args ...string) string {
	t.Helper()
	return startServer(t, append(args, "--data", t.TempDir())...).address
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
