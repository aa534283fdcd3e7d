//go:build unix

// Command bench times one run on each engine. docs/performance.md gives the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/scenario"
)

// figures describes one run. What an engine cannot measure is zero.
type figures struct {
	digest                          string
	containers, heartbeats, skipped int64
	wall, cpu, longestCall          time.Duration
}

// timer makes one run and measures it.
type timer func(ctx context.Context, input core.Input) (figures, error)

func main() {
	log.SetFlags(0)
	var input core.Input
	engines := pflag.StringSlice("engines", []string{"native", "wazero", "chromium"}, "the engines to time")
	rounds := pflag.Int("rounds", 3, "runs on each engine, of which the median by wall time is shown")
	pflag.IntVar(&input.Nodes, "nodes", 0, "replace the files' nodes with this many")
	pflag.StringVar(&input.NodeSize, "node-size", "", "the resources of each of those nodes")
	pflag.Parse()

	for _, name := range pflag.Args() {
		data, err := os.ReadFile(name)
		if err != nil {
			log.Fatal(err)
		}
		input.Files = append(input.Files, scenario.File{Name: name, Data: data})
	}
	if input.Files == nil {
		input.Files = generatedDay()
	}
	if err := compare(context.Background(), input, *engines, max(*rounds, 1)); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, input core.Input, engines []string, rounds int) error {
	fmt.Printf("%s, %s/%s, %d CPUs, median of %d\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), rounds)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	defer table.Flush()
	fmt.Fprintln(table, "engine\tcontainers\twall\tper second\tCPU\tper CPU second\theartbeats\tskipped\tlongest call\tdigest\t")
	digests := map[string]bool{}
	for _, engine := range engines {
		measure, err := open(ctx, engine)
		if err != nil {
			return err
		}
		runs := make([]figures, rounds)
		for i := range runs {
			if runs[i], err = measure(ctx, input); err != nil {
				return fmt.Errorf("%s: %w", engine, err)
			}
			digests[runs[i].digest] = true
		}
		slices.SortFunc(runs, func(a, b figures) int { return cmp.Compare(a.wall, b.wall) })
		f := runs[rounds/2]
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\t%d\t%.2f%%\t%s\t%s\t\n", engine, f.containers,
			span(f.wall), rate(f.containers, f.wall), span(f.cpu), rate(f.containers, f.cpu),
			f.heartbeats, 100*float64(f.skipped)/float64(max(f.heartbeats, 1)), span(f.longestCall), f.digest)
	}
	if len(digests) > 1 {
		return errors.New("the runs gave different digests")
	}
	return nil
}

func span(d time.Duration) string {
	if d == 0 {
		return "-"
	}
	return d.Round(time.Millisecond).String()
}

func rate(n int64, d time.Duration) string {
	if d == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f", float64(n)/d.Seconds())
}
