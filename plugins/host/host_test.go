//go:build unix

package host_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/plugins/host"
	"github.com/fairground-sim/fairground/plugins/internal/fixture"
	"github.com/fairground-sim/fairground/plugins/remote"
)

func newHost(t testing.TB, limits host.Limits) *host.Host {
	t.Helper()
	h, err := host.New(host.Options{Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

// outcome is a run's first error or, if it has none, its plugin's log.
func outcome(ctx context.Context, open policy.Opener, input core.Input) string {
	result, err := core.Run(ctx, core.NewEngine(core.Host{Plugins: open}), input, nil)
	if failure, ok := errors.AsType[*core.Error](err); ok && failure.Kind == core.PolicyFailed {
		return failure.Findings[0].Message
	} else if err != nil {
		return "not the plugin's fault: " + err.Error()
	}
	var log []string
	for _, line := range result.Plugins[0].Log {
		log = append(log, line.Text)
	}
	return strings.Join(log, " | ")
}

func run(ctx context.Context, h *host.Host, input core.Input) string {
	session := h.Session(ctx)
	defer session.Close()
	return outcome(ctx, session.Open, input)
}

func named(t testing.TB, name string) fixture.Case {
	cases := fixture.Cases(t)
	return cases[slices.IndexFunc(cases, func(c fixture.Case) bool { return c.Name == name })]
}

// cpu is the process's, which unlike the clock does not depend on what else the machine runs.
func cpu() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano())
}

// One Host serves them all, so each case also shows that those before left it in order.
func TestEachFaultEndsItsRunQuicklyAndSaysWhy(t *testing.T) {
	h := newHost(t, host.Limits{})
	for _, c := range fixture.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			if c.File != "" {
				run(t.Context(), h, named(t, "a panic in Go").Input(t)) // compiles the one large module
			}
			before := cpu()
			if got := run(t.Context(), h, c.Input(t)); got != c.Want {
				t.Errorf("got  %s\nwant %s", got, c.Want)
			}
			if spent := cpu() - before; spent > 2*time.Second {
				t.Errorf("it took %v of CPU", spent)
			}
		})
	}
}

func TestCoreWasmsExchangeCarriesEveryOutcome(t *testing.T) {
	h := newHost(t, host.Limits{CallFuel: 1e6})
	for _, c := range fixture.Cases(t) {
		if c.File != "" {
			continue
		}
		session := h.Session(t.Context())
		if got, want := outcome(t.Context(), remote.Opener(session.Exchange, nil), c.Input(t)), run(t.Context(), h, c.Input(t)); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.Name, got, want)
		}
		session.Close()
	}
}

func TestLimitsCanBeChanged(t *testing.T) {
	for _, c := range []struct {
		limits     host.Limits
		name, want string
	}{
		{host.Limits{CallFuel: 1e6}, "an endless loop", "a call may use 1000000;"},
		{host.Limits{RunFuel: 1e6}, "an endless loop", "a run may use 1000000"},
		{host.Limits{MemoryMiB: 2}, "memory growth", "the limit is 2 MiB"},
		{host.Limits{MemoryMiB: 1}, "a panic in Go", "MiB of memory, and the limit is 1 MiB"},
		{host.Limits{ModuleMiB: 1}, "a panic in Go", "it is over 1 MiB"},
	} {
		if got := run(t.Context(), newHost(t, c.limits), named(t, c.name).Input(t)); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.limits, got, c.want)
		}
	}
	if _, err := host.New(host.Options{Limits: host.Limits{MemoryMiB: 4096}}); err == nil {
		t.Error("4 GiB of memory is accepted")
	}
}

func TestCancellingStopsAPluginThatHasFuelForDays(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	got := run(ctx, newHost(t, host.Limits{CallFuel: host.MaxFuel, RunFuel: host.MaxFuel}), named(t, "an endless loop").Input(t))
	if !strings.Contains(got, context.DeadlineExceeded.Error()) {
		t.Errorf("got %q", got)
	}
}

// There are more modules than a Host keeps, so some are dropped while others run.
func TestSessionsShareAHostAndNothingElse(t *testing.T) {
	h := newHost(t, host.Limits{})
	cases := slices.DeleteFunc(fixture.Cases(t), func(c fixture.Case) bool {
		return c.File != "" || strings.Contains(c.Want, "ran out of") || strings.Contains(c.Want, "more than")
	})
	var runs sync.WaitGroup
	for _, c := range slices.Concat(cases, cases) {
		runs.Go(func() {
			if got := run(t.Context(), h, c.Input(t)); got != c.Want {
				t.Errorf("%s: got %q", c.Name, got)
			}
		})
	}
	runs.Wait()
}

// FuzzModule holds that whatever a module is, a run ends, and only the plugin is to blame.
func FuzzModule(f *testing.F) {
	h, c := newHost(f, host.Limits{CallFuel: 1e6, RunFuel: 1e7, MemoryMiB: 4}), named(f, "an endless loop")
	for _, seed := range fixture.Cases(f) {
		f.Add(seed.Module)
	}
	f.Fuzz(func(t *testing.T, module []byte) {
		c.Module = module
		if got := run(t.Context(), h, c.Input(t)); strings.HasPrefix(got, "not the plugin's fault") {
			t.Error(got)
		}
	})
}
