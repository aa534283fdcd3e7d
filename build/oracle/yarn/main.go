// Command yarn compares Fairground with Hadoop's own schedulers. docs/oracle.md describes it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/generate"
	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

type options struct {
	suites, feature, scenario, log                          string
	seeds                                                   seedRange
	until                                                   spec.Duration
	shrink                                                  int
	brief, dump, exact, everyHeartbeat, write, timed, views bool
}

type seedRange struct{ first, last uint64 }

func (r *seedRange) parse(text string) (err error) {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	var lastErr error
	r.first, err = strconv.ParseUint(first, 10, 32)
	if r.last, lastErr = strconv.ParseUint(last, 10, 32); err != nil || lastErr != nil || r.first < 1 || r.first > r.last {
		return errors.New("want a seed from 1 up, or a range such as 1-200")
	}
	return nil
}

func suiteNames() (names []string) {
	for _, s := range suites {
		names = append(names, s.name)
	}
	return names
}

func parseFlags() (o options) {
	flag.StringVar(&o.suites, "suite", strings.Join(suiteNames(), ","), "the suites to run")
	flag.Func("seeds", "run one seed or a `range` such as 1-200, and count no features", o.seeds.parse)
	flag.StringVar(&o.feature, "feature", "", "run only the scenarios that have this feature")
	flag.StringVar(&o.scenario, "scenario", "", "compare one scenario `file`, in place of the suites")
	flag.TextVar(&o.until, "until", generate.Until, "the `time` at which -scenario ends")
	flag.IntVar(&o.shrink, "shrink", 3, "how many of the scenarios that differ to shrink")
	flag.BoolVar(&o.brief, "brief", false, "print one line for each difference; shrink nothing, and count no features")
	flag.BoolVar(&o.dump, "dump", false, "print each scenario, and all that both sides did with it")
	flag.StringVar(&o.log, "log", "", "write Hadoop's log at this `level`, such as DEBUG, to standard error")
	flag.BoolVar(&o.exact, "exact", false, "hold the preemption suites to every decision too")
	flag.BoolVar(&o.everyHeartbeat, "every-heartbeat", false, "have Fairground skip no heartbeat")
	flag.BoolVar(&o.write, "record", false, "write Hadoop's answers to the suites' first seeds into testdata")
	flag.BoolVar(&o.timed, "time", false, "time Hadoop on the second half of -scenario, and compare nothing")
	flag.BoolVar(&o.views, "views", false, "compare YARN's REST views, in place of the suites")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./build/oracle/yarn [flags] [configuration files or folders]")
		flag.PrintDefaults()
	}
	flag.Parse()
	return o
}

func main() {
	passed, err := run(parseFlags(), flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "oracle:", err)
		os.Exit(2)
	}
	if !passed {
		os.Exit(1)
	}
}

func run(o options, paths []string) (passed bool, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	j := &judge{options: o}
	if j.hadoop, err = openHadoop(o.log); err != nil {
		return false, err
	}
	defer j.hadoop.Close()
	switch {
	case o.views:
		return j.runViews(ctx)
	case o.scenario != "":
		return j.runScenario(ctx)
	case len(paths) > 0:
		return j.runFiles(ctx, paths)
	}
	runOne := j.runSuite
	if o.write {
		runOne = j.record
	}
	passed = true
	for name := range strings.SplitSeq(o.suites, ",") {
		i := slices.Index(suiteNames(), name)
		if i < 0 {
			return false, fmt.Errorf("no suite is named %q; there are %s", name, strings.Join(suiteNames(), ", "))
		}
		ok, err := runOne(ctx, suites[i])
		if err = errors.Join(err, ctx.Err()); err != nil {
			return false, err
		}
		passed = passed && ok
	}
	return passed, nil
}

func (j *judge) runScenario(ctx context.Context) (bool, error) {
	text, err := os.ReadFile(j.scenario)
	if err != nil {
		return false, err
	}
	scenario, err := spec.Parse(text)
	if err != nil {
		return false, fmt.Errorf("%s: %w", j.scenario, err)
	}
	if scenario.Allocations != "" {
		scenario.Scheduler = "fair"
	}
	if j.shrink = 0; j.timed {
		return true, j.timeHadoop(ctx, scenario)
	}
	o, err := j.examine(ctx, j.scenario, question{Scenario: scenario, UntilMs: int64(j.until)}, nil, false)
	if err != nil {
		return false, err
	}
	var t tally
	t.add(o)
	t.print(j.scenario)
	return o.difference == nil, nil
}
