//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"runtime/pprof"
	"syscall"
	"time"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/build/assets"
	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/wasm/host"
)

const compileCache = "build/out/tmp/bench-cache"

// runOnce times everything from the files' bytes to the decoded report, in this process, and prints the figures.
func runOnce(ctx context.Context, engine string, input core.Input, files []string, profile string) error {
	for _, name := range files {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		input.Files = append(input.Files, scenario.File{Name: name, Data: data})
	}
	carrier, err := open(ctx, engine)
	if err != nil {
		return err
	}
	if profile != "" {
		file, err := os.CreateTemp(profile, "*.prof")
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	var last core.Progress
	start, cpu := time.Now(), cpuTime()
	result, err := core.Run(ctx, carrier, input, func(p core.Progress) { last = p })
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(figures{
		Digest: result.Digest, Containers: result.Summary.Containers, Heartbeats: last.Heartbeats, Skipped: last.Skipped,
		Seconds: time.Since(start).Seconds(), CPUSeconds: (cpuTime() - cpu).Seconds(),
	})
}

func open(ctx context.Context, engine string) (core.Carrier, error) {
	if engine == "native" {
		return core.NewEngine(core.Host{}), nil
	} else if engine != "wazero" {
		return nil, fmt.Errorf("no engine is named %q", engine)
	}
	module, err := compile(ctx)
	if err != nil {
		return nil, err
	}
	return module.Start(ctx, nil)
}

func compile(ctx context.Context) (*host.Module, error) {
	wasm, err := assets.Core()
	if err != nil {
		return nil, err
	}
	return host.Compile(ctx, wasm, host.Options{CacheDir: compileCache})
}

// cpuTime returns the CPU time that all threads of the process have used.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
