// Command storm compares Fairground with Storm's own Resource Aware Scheduler. docs/dev/storm-oracle.md describes it.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"github.com/fairground-sim/fairground/build/oracle/internal/jvm"
	"github.com/fairground-sim/fairground/build/oracle/internal/timeout"
)

const home = "build/oracle/storm"

func main() {
	passed, err := run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "oracle:", err)
		os.Exit(2)
	}
	if !passed {
		os.Exit(1)
	}
}

func run() (passed bool, err error) {
	var r runner
	flag.Uint64Var(&r.first, "from", 1, "the first `seed`")
	flag.Uint64Var(&r.count, "n", 1000, "how many scenarios to compare")
	flag.Uint64Var(&r.decimals, "decimals", 200, "how many more to compare whose amounts, such as 33.3, have no exact binary form")
	flag.Uint64Var(&r.flux, "flux", 200, "how many more to compare whose topologies are Flux files")
	flag.BoolVar(&r.brief, "brief", false, "shrink nothing, and count no features")
	record := flag.Bool("record", false, "write Storm's answers into testdata or, with -text, into the text scenarios")
	text := flag.Bool("text", false, "check Storm's answers in the text scenarios, in place of the suite")
	timeout.Flag(&r.series.Limit)
	bench := flag.Bool("bench", false, "time both sides on a cluster of 1,000 nodes")
	dump := flag.Bool("dump", false, "print the first seed's scenario, or with -bench the benchmark's, and compare nothing")
	flag.Parse()
	if *dump {
		q := generate(r.first, false)
		if *bench {
			q = largeCluster(benchTopologies)
		}
		_, err := fmt.Printf("%s\n", q.Scenario.file())
		return true, err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	r.storm, err = jvm.Open(ctx, home+"/nimbus", "-Dslf4j.internal.verbosity=ERROR", "-Dfile.encoding=UTF-8")
	if err != nil {
		return false, err
	}
	defer r.storm.Close()
	if !*bench {
		// Small scenarios end too soon to gain from the optimising compiler.
		r.storm.Flags = append(r.storm.Flags, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
	}
	switch {
	case *text:
		return r.runText(ctx, flag.Args(), *record)
	case *record:
		return true, r.record(ctx)
	case *bench:
		return r.bench(ctx)
	case flag.NArg() > 0:
		return r.compareFiles(ctx, flag.Args())
	}
	return r.compareAll(ctx)
}
