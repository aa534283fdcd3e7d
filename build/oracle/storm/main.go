// Command storm compares Fairground with Storm's own Resource Aware Scheduler. docs/storm.md describes it.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"github.com/fairground-sim/fairground/build/oracle/internal/jvm"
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
	var j judge
	flag.Uint64Var(&j.first, "from", 1, "the first `seed`")
	flag.Uint64Var(&j.count, "n", 1000, "how many scenarios to compare")
	flag.Uint64Var(&j.decimals, "decimals", 200, "how many more to compare whose amounts, such as 33.3, have no exact binary form")
	flag.Uint64Var(&j.flux, "flux", 200, "how many more to compare whose topologies are Flux files")
	flag.BoolVar(&j.brief, "brief", false, "shrink nothing, and count no features")
	record := flag.Bool("record", false, "write Storm's answers to the first seeds into testdata")
	bench := flag.Bool("bench", false, "time both sides on a cluster of 1,000 nodes")
	dump := flag.Bool("dump", false, "print the first seed's scenario, or with -bench the benchmark's, and compare nothing")
	flag.Parse()
	if *dump {
		q := generate(j.first, false)
		if *bench {
			q = largeCluster(benchTopologies)
		}
		_, err := fmt.Printf("%s\n", q.Scenario.file())
		return true, err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if j.storm, err = jvm.Open(home+"/nimbus", "-Dslf4j.internal.verbosity=ERROR", "-Dfile.encoding=UTF-8"); err != nil {
		return false, err
	}
	defer j.storm.Close()
	if !*bench {
		// Small scenarios end before the optimising compiler has paid for itself.
		j.storm.Flags = append(j.storm.Flags, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
	}
	switch {
	case *record:
		return true, j.record(ctx)
	case *bench:
		return j.bench(ctx)
	case flag.NArg() > 0:
		return j.compareFiles(ctx, flag.Args())
	}
	return j.compareAll(ctx)
}
