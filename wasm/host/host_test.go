package host_test

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/wasm/host"
)

var _ core.Carrier = (*host.Instance)(nil)

// probe is testdata/probe, capped at 64 MiB.
var probe *host.Module

// emptyModule is the smallest valid module, and oneFunction adds a function that does nothing.
const (
	emptyModule = "\x00asm\x01\x00\x00\x00"
	oneFunction = emptyModule + "\x01\x04\x01\x60\x00\x00" + "\x03\x02\x01\x00" + "\x0a\x04\x01\x02\x00\x0b"
)

func TestMain(m *testing.M) {
	wasm, err := buildProbe()
	if err == nil {
		probe, err = host.Compile(context.Background(), wasm, host.Options{MemoryMiB: 64})
	}
	if err != nil {
		log.Fatal(err)
	}
	defer probe.Close()
	m.Run()
}

func buildProbe() ([]byte, error) {
	dir, err := os.MkdirTemp("", "probe")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "probe.wasm")
	build := exec.Command("go", "build", "-buildmode=c-shared", "-o", out, "./testdata/probe")
	build.Env, build.Stderr = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}

func start(t *testing.T, policy func([]byte) ([]byte, error)) *host.Instance {
	t.Helper()
	instance, err := probe.Start(t.Context(), policy)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(instance.Close)
	return instance
}

func expect(t *testing.T, instance *host.Instance, request, want string) {
	t.Helper()
	if got, err := instance.Call(t.Context(), []byte(request)); err != nil || string(got) != want {
		t.Errorf("%.40q gave %.40q, %v; want %.40q", request, got, err, want)
	}
}

func TestBytesCrossUnchanged(t *testing.T) {
	instance := start(t, nil)
	for _, request := range []string{"", "a\x00\xff", strings.Repeat("0123456789", 1<<20), "short again"} {
		expect(t, instance, request, request)
	}
}

func TestInstancesShareNoState(t *testing.T) {
	var runs sync.WaitGroup
	for range 4 {
		instance := start(t, nil)
		runs.Go(func() {
			for n := range 50 {
				expect(t, instance, "count", strconv.Itoa(n+1))
			}
		})
	}
	runs.Wait()
}

func TestPolicyAnswersAndErrorsReachTheGuest(t *testing.T) {
	instance := start(t, func(call []byte) ([]byte, error) {
		if text, fails := strings.CutPrefix(string(call), "fail:"); fails {
			return nil, errors.New(text)
		}
		return append(call, call...), nil
	})
	expect(t, instance, "policy ab", `"abab" <nil>`)
	expect(t, instance, "policy", `"" <nil>`)
	expect(t, instance, "policy fail:no fuel", `"" no fuel`)
	expect(t, instance, "policy fail:", `"" the policy failed`)
	expect(t, start(t, nil), "policy ab", `"" this host runs no plugins`)
}

func TestCancellingBetweenCallsKeepsTheInstance(t *testing.T) {
	instance := start(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := instance.Call(ctx, []byte("count")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	expect(t, instance, "count", "1")
}

func TestAFailureInsideACallIsExplainedAndFinal(t *testing.T) {
	for request, want := range map[string]struct {
		is   error
		says string
	}{
		"spin":            {context.Canceled, "canceled"},
		"hoard":           {host.ErrOutOfMemory, "more than 64 MiB"},
		"panic bad state": {nil, "crashed: panic: bad state"},
	} {
		t.Run(request, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			instance := start(t, func([]byte) ([]byte, error) { cancel(); return nil, nil })
			_, err := instance.Call(ctx, []byte(request))
			if err == nil || !strings.Contains(err.Error(), want.says) || want.is != nil && !errors.Is(err, want.is) {
				t.Fatalf("got %v, want %q", err, want.says)
			}
			if _, again := instance.Call(t.Context(), []byte("count")); !errors.Is(again, err) {
				t.Errorf("the next call gave %v", again)
			}
			expect(t, start(t, nil), "count", "1")
		})
	}
}

func TestGarbageDoesNotCountAgainstTheCap(t *testing.T) {
	expect(t, start(t, nil), "churn", "churn")
}

func TestOtherModulesAreRefused(t *testing.T) {
	if _, err := host.Compile(t.Context(), []byte("#!/bin/sh"), host.Options{}); err == nil {
		t.Error("a script compiled")
	}
	module, err := host.Compile(t.Context(), []byte(emptyModule), host.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer module.Close()
	if _, err := module.Start(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "not core.wasm") {
		t.Errorf("an empty module gave %v", err)
	}
}

func TestTheCacheIsFilledButNeverNeeded(t *testing.T) {
	compile := func(dir string) {
		t.Helper()
		module, err := host.Compile(t.Context(), []byte(oneFunction), host.Options{CacheDir: dir})
		if err != nil {
			t.Fatal(err)
		}
		module.Close()
	}
	dir := t.TempDir()
	compile(dir)
	entries, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*"))
	if len(entries) != 2 {
		t.Fatalf("the cache holds %v, want one entry and its checksum", entries)
	}
	if err := os.WriteFile(entries[0], []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	compile(dir)
	compile(entries[0]) // a file where the folder should be
}
