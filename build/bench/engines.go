//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	json "github.com/goccy/go-json"
)

// hadoopPrefix is how much of a run is given to real Hadoop. The second half is timed.
const hadoopPrefix = "6m"

// figures describes one run. What an engine cannot measure is zero.
type figures struct {
	Digest                          string
	Containers, Heartbeats, Skipped int64
	Seconds, CPUSeconds             float64
	PeakBytes                       int64
}

func (f figures) rate() float64 { return float64(f.Containers) / f.Seconds }

// measure gives each run a process of its own, whose peak memory is then the run's.
func measure(ctx context.Context, engine string, args []string) (f figures, err error) {
	self, err := os.Executable()
	if err != nil {
		return f, err
	}
	command := []string{self, "--once", engine}
	switch engine {
	case "chromium":
		command = []string{"npm", "--prefix", "web", "run", "--silent", "bench", "--"}
	case "hadoop":
		command = []string{"go", "run", "./build/oracle/yarn", "-time", "-until", hadoopPrefix, "-scenario"}
	}
	process := exec.CommandContext(ctx, command[0], append(command[1:], args...)...)
	process.Stderr = os.Stderr
	printed, err := process.Output()
	if err != nil {
		return f, err
	}
	if err := json.Unmarshal(printed, &f); err != nil {
		return f, fmt.Errorf("it printed %q: %w", printed, err)
	}
	if usage, ok := process.ProcessState.SysUsage().(*syscall.Rusage); ok && command[0] == self {
		f.PeakBytes = usage.Maxrss
		if runtime.GOOS != "darwin" {
			f.PeakBytes *= 1024
		}
	}
	return f, nil
}
