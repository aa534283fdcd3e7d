package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/server/internal/engine"
)

// inCheckout is the path of a file that the repository has, or that `make test-plugins` builds.
func inCheckout(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../../..", name))
	must(t, err)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run `make test-plugins` first", err)
	}
	return path
}

// shareCompiledCode lets the tests compile core.wasm and each example once between them.
func shareCompiledCode(t *testing.T) {
	// Go's own cache would move too.
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(t, err)
	t.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
	t.Setenv("XDG_CACHE_HOME", filepath.Join(inCheckout(t, "build/out/tmp"), "cache"))
}

func TestEveryExamplePluginHasOneReportNativelyAndUnderWazero(t *testing.T) {
	shareCompiledCode(t)
	native, wasm := engine.NativeKind.OpenWith(engine.Limits{OneUser: true}), engine.WasmKind.Open()
	examples, err := filepath.Glob(inCheckout(t, "build/out/plugins") + "/*.wasm")
	if must(t, err); len(examples) != 9 {
		t.Fatalf("the examples are %v", examples)
	}
	samples := inCheckout(t, "server/internal/plugincheck/samples") + "/"
	for _, example := range examples {
		for _, files := range [][]string{{"yarn.yaml", "capacity.yaml"}, {"yarn.yaml", "fair.yaml"}, {"storm.yaml"}} {
			t.Run(filepath.Base(example)+"/"+files[len(files)-1], func(t *testing.T) {
				input := core.Input{Until: "10m", Files: []scenario.File{{Name: "example.wasm", Data: contentOf(t, example)}}}
				for _, name := range files {
					input.Files = append(input.Files, scenario.File{Name: name, Data: contentOf(t, samples+name)})
				}
				run := func(on core.Carrier) (*report.Report, error) { return core.Run(t.Context(), on, input, nil) }
				want, err := engine.Ask(t.Context(), native, run)
				must(t, err)
				got, err := engine.Ask(t.Context(), wasm, run)
				must(t, err)
				if diff := cmp.Diff(want, got); diff != "" || got.Plugins[0].Calls == 0 {
					t.Errorf("after %d calls (-native +wasm):\n%s", got.Plugins[0].Calls, diff)
				}
			})
		}
	}
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// This is the tutorial of docs/how-to/write-a-plugin.md.
func TestANewUserWritesAPluginInEachLanguage(t *testing.T) {
	shareCompiledCode(t)
	t.Setenv("PATH", inCheckout(t, "build/out")+"/tools/rust/bin"+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("CARGO_TARGET_DIR", inCheckout(t, "build/out/tmp/cargo"))
	for _, c := range []struct{ language, file, free, size string }{
		{"go", "main.go", "node.Free[sdk.Memory]", "request.Size[sdk.Memory]"},
		{"rust", "src/lib.rs", "node.free[MEMORY]", "request.size[MEMORY]"},
		{"assemblyscript", "plugin.ts", "node.free[MEMORY]", "request.size[MEMORY]"},
	} {
		t.Run(c.language, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "my snug")
			fairground(t, "", "plugin", "new", dir, "--lang", c.language)
			source := filepath.Join(dir, c.file)
			must(t, os.WriteFile(source, bytes.Replace(contentOf(t, source), []byte(c.free+" - "+c.size), []byte(c.size+" - "+c.free), 1), 0o666))
			// These spare the test from fetching and compiling the same libraries again.
			must(t, os.Symlink(inCheckout(t, "web/node_modules"), filepath.Join(dir, "node_modules")))
			must(t, os.WriteFile(filepath.Join(dir, "Cargo.lock"), contentOf(t, inCheckout(t, "plugins/Cargo.lock")), 0o666))
			build := exec.CommandContext(t.Context(), "make", "-C", dir)
			if said, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, said)
			}

			if said := string(fairground(t, dir, "plugin", "check", "my-snug.wasm")); !strings.HasPrefix(said, "Plugin   my-snug\nHooks    place\n") || !strings.HasSuffix(said, "Passed.\n") {
				t.Errorf("plugin check says:\n%s", said)
			}
			// The small nodes fill first, so both large ones have room for one of report's tasks at once.
			result := decode(t, fairground(t, dir, "run", "scenario.yaml", "--placement", "my-snug.wasm", "--until", "40s", "--json"))
			if app := result["apps"].([]any)[1].(map[string]any); !strings.HasPrefix(app["placed"].(string), "plugin my-snug chose large-1") {
				t.Errorf("report: %v", app)
			}
		})
	}
}

func TestPluginCommandsSayWhatIsWrong(t *testing.T) {
	shareCompiledCode(t)
	dir, bestFit := t.TempDir(), inCheckout(t, "build/out/plugins/best-fit.wasm")
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("mine"), 0o666))
	run := "run " + inCheckout(t, "plugins/testdata/scenario.yaml")
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"plugin new .", 2, ". is not empty"},
		{"plugin new x --lang zig", 2, `there is no SDK for "zig"`},
		{"plugin check missing.wasm", 2, "missing.wasm: no such file"},
		{"plugin check notes.txt", 1, "plugin notes.txt cannot be loaded: it is not a WebAssembly module"},
		{"plugin check --plugin-run-fuel 1e6 " + bestFit, 1, "Failed: 3 faults."},
		{run + " --share " + bestFit, 1, "plugin best-fit cannot serve for share: it does not export share"},
		{run + " --plugin-memory 1 --placement " + bestFit, 1, "the limit is 1 MiB"},
		{run + " --plugin-call-fuel 0", 2, "use a whole number from 1 to 1e15"},
	} {
		cmd := exec.CommandContext(t.Context(), "fairground", strings.Fields(c.args)...)
		cmd.Dir = dir
		if said, err := cmd.CombinedOutput(); exitCode(err) != c.status || !strings.Contains(string(said), c.want) {
			t.Errorf("%s: status %d, want %d and %q:\n%s", c.args, exitCode(err), c.status, c.want, said)
		}
	}
}
