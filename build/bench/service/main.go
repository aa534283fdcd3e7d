//go:build linux

// Command service times the built server through its API. docs/performance.md gives the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

type bench struct {
	dir, cache, database           string
	requests, evaluations, plugins int
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.database, "database", "", "the `URL` of an empty PostgreSQL database, in place of SQLite")
	flag.IntVar(&b.requests, "requests", 300, "how many requests each rate is taken from")
	flag.IntVar(&b.evaluations, "evaluations", 5000, "how many evaluations the memory check makes")
	flag.IntVar(&b.plugins, "plugins", 200, "how many different plugins they use")
	parts := flag.String("parts", "start,rate,health,memory", "what to measure")
	flag.Parse()
	if err := b.run(*parts); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(parts string) (err error) {
	b.dir, err = os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	b.cache, err = filepath.Abs("build/out/tmp/cache")
	if err != nil {
		return err
	}
	fmt.Printf("%s, %s/%s, %d CPUs\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	known := map[string]func() error{"start": b.timeStart, "rate": b.timeRate, "health": b.timeHealth, "memory": b.watchMemory}
	for name := range strings.SplitSeq(parts, ",") {
		if known[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		} else if err := known[name](); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
