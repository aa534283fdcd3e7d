//go:build unix

// Command bench times runs on each engine, beside real Hadoop. docs/performance.md gives the method.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/fairground-sim/fairground/core"
)

type options struct {
	engines       []string
	rounds        int
	only, corpus  string
	once, profile string
	input         core.Input
}

func main() {
	log.SetFlags(0)
	var o options
	pflag.StringSliceVar(&o.engines, "engines", allEngines, "the engines to time")
	pflag.IntVar(&o.rounds, "rounds", 1, "runs on each engine, of which the median by wall time is shown")
	pflag.StringVar(&o.only, "only", "", "time only the workloads whose names match this regular expression")
	pflag.StringVar(&o.corpus, "corpus", "", "a folder that has the real day's files")
	pflag.IntVar(&o.input.Nodes, "nodes", 0, "with files, replace their nodes with this many")
	pflag.StringVar(&o.input.NodeSize, "node-size", "", "the resources of each of those nodes")
	pflag.StringVar(&o.once, "once", "", "run the files on this engine, native or wazero, and print JSON")
	pflag.StringVar(&o.profile, "profile", "", "write a CPU profile of each native run into this folder")
	pflag.Parse()
	if err := o.run(context.Background(), pflag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (o *options) run(ctx context.Context, files []string) error {
	if o.once != "" {
		return runOnce(ctx, o.once, o.input, files, o.profile)
	}
	const dir = "build/out/bench"
	only, err := regexp.Compile(o.only)
	err = cmp.Or(err, os.MkdirAll(dir, 0o755))
	if err != nil {
		return err
	}
	workloads, err := standardWorkloads(dir, o.corpus)
	if len(files) > 0 && o.input.Nodes > 0 {
		files = append(files, "--nodes", strconv.Itoa(o.input.Nodes), "--node-size", o.input.NodeSize)
	}
	if len(files) > 0 {
		workloads = []workload{{"files", files, ourEngines}}
	}
	if err == nil && slices.Contains(o.engines, "wazero") {
		// A first run fills the compile cache, so that the compiler does not add to a timed run's peak memory.
		_, err = measure(ctx, "wazero", []string{"core/examples/stuck-jobs/scenario.yaml"})
	}
	fmt.Printf("%s, %s/%s, %d CPUs, median of %d\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), o.rounds)
	fmt.Printf(row, "workload", "engine", "containers", "wall s", "CPU s", "per second", "× Hadoop", "peak MiB", "skipped", "digest")
	for _, w := range workloads {
		if err == nil && only.MatchString(w.name) {
			err = o.time(ctx, w)
		}
	}
	return err
}

const row = "%-23s %-9s %10s %8s %8s %11s %9s %9s %8s  %s\n"

// time prints a row for each engine, as it ends.
func (o *options) time(ctx context.Context, w workload) error {
	var digest string
	var hadoopRate float64
	for _, engine := range w.engines {
		if !slices.Contains(o.engines, engine) {
			continue
		}
		args := w.args
		if o.profile != "" && engine == "native" {
			args = append([]string{"--profile", o.profile}, args...)
		}
		runs := make([]figures, max(o.rounds, 1))
		for i := range runs {
			var err error
			runs[i], err = measure(ctx, engine, args)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", w.name, engine, err)
			}
			digest = cmp.Or(digest, runs[i].Digest)
			if digest != runs[i].Digest {
				return fmt.Errorf("%s on %s gave the digest %s, after %s", w.name, engine, runs[i].Digest, digest)
			}
		}
		slices.SortFunc(runs, func(a, b figures) int { return cmp.Compare(a.Seconds, b.Seconds) })
		f := runs[len(runs)/2]
		if engine == "hadoop" {
			hadoopRate = f.rate()
		}
		fmt.Printf(row, w.name, engine, ratio("%.0f", float64(f.Containers), 1), ratio("%.2f", f.Seconds, 1), ratio("%.2f", f.CPUSeconds, 1),
			ratio("%.0f", f.rate(), 1), ratio("%.1f", f.rate(), hadoopRate), ratio("%.0f", float64(f.PeakBytes), 1<<20),
			ratio("%.1f%%", 100*float64(f.Skipped), float64(f.Heartbeats)), f.Digest)
	}
	return nil
}

// ratio is a dash where either figure was not measured.
func ratio(format string, a, b float64) string {
	if a == 0 || b == 0 {
		return "-"
	}
	return fmt.Sprintf(format, a/b)
}
