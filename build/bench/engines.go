//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/build/assets"
	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/wasm/host"
)

func open(ctx context.Context, engine string) (timer, error) {
	switch engine {
	case "native":
		return func(ctx context.Context, input core.Input) (figures, error) {
			return timeRun(ctx, core.NewEngine(core.Host{}), input)
		}, nil
	case "wazero":
		return openWazero(ctx)
	case "chromium":
		return timeChromium, nil
	}
	return nil, fmt.Errorf("no engine is named %q; there are native, wazero and chromium", engine)
}

func openWazero(ctx context.Context) (timer, error) {
	wasm, err := assets.Core()
	if err != nil {
		return nil, err
	}
	module, err := host.Compile(ctx, wasm, host.Options{})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, input core.Input) (figures, error) {
		instance, err := module.Start(ctx, nil)
		if err != nil {
			return figures{}, err
		}
		defer instance.Close()
		return timeRun(ctx, instance, input)
	}, nil
}

// timeRun covers all from the files' bytes to the decoded report.
func timeRun(ctx context.Context, carrier core.Carrier, input core.Input) (figures, error) {
	runtime.GC() // an earlier run's garbage is not this one's cost
	var last core.Progress
	watched := &stopwatch{Carrier: carrier}
	start, cpu := time.Now(), cpuTime()
	result, err := core.Run(ctx, watched, input, func(p core.Progress) { last = p })
	if err != nil {
		return figures{}, err
	}
	return figures{
		digest: result.Digest, containers: result.Summary.Containers, heartbeats: last.Heartbeats, skipped: last.Skipped,
		wall: time.Since(start), cpu: cpuTime() - cpu, longestCall: watched.longest,
	}, nil
}

type stopwatch struct {
	core.Carrier
	longest time.Duration
}

func (s *stopwatch) Call(ctx context.Context, request []byte) ([]byte, error) {
	defer func(start time.Time) { s.longest = max(s.longest, time.Since(start)) }(time.Now())
	return s.Carrier.Call(ctx, request)
}

// cpuTime is the process's so far, on all threads.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timeChromium has the page's own benchmark drop the files on the built site.
func timeChromium(ctx context.Context, input core.Input) (figures, error) {
	dir, err := os.MkdirTemp("", "fairground-bench")
	if err != nil {
		return figures{}, err
	}
	defer os.RemoveAll(dir)
	args := []string{"--prefix", "web", "run", "--silent", "bench", "--"}
	for _, file := range input.Files {
		path := filepath.Join(dir, filepath.Base(file.Name))
		if err := os.WriteFile(path, file.Data, 0o600); err != nil {
			return figures{}, err
		}
		args = append(args, path)
	}
	if input.Nodes > 0 {
		args = append(args, "--nodes", strconv.Itoa(input.Nodes), "--node-size", input.NodeSize)
	}
	npm := exec.CommandContext(ctx, "npm", args...)
	npm.Stderr = os.Stderr
	printed, err := npm.Output()
	if err != nil {
		return figures{}, err
	}
	var page struct {
		Digest                          string
		Containers, Heartbeats, Skipped int64
		Seconds                         float64
	}
	if err := json.Unmarshal(printed, &page); err != nil {
		return figures{}, fmt.Errorf("the page's benchmark printed %q: %w", printed, err)
	}
	return figures{
		digest: page.Digest, containers: page.Containers, heartbeats: page.Heartbeats, skipped: page.Skipped,
		wall: time.Duration(page.Seconds * float64(time.Second)),
	}, nil
}
