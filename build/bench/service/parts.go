//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

func (b *bench) timeStart() error {
	b.cache = b.dir
	for _, cache := range []string{"cold", "warm"} {
		began := time.Now()
		s, err := b.start()
		if err != nil {
			return err
		}
		listening := time.Since(began)
		err = s.evaluate()
		fmt.Printf("start, %s cache: listens after %v, first report after %v\n", cache, listening.Round(time.Millisecond), time.Since(began).Round(time.Millisecond))
		s.stop()
		if err != nil {
			return err
		}
	}
	return nil
}

// repeat calls do for each number below n, from some clients at once, and returns the time of each call.
func repeat(n, clients int, do func(i int) error) ([]time.Duration, error) {
	var group errgroup.Group
	group.SetLimit(clients)
	times := make([]time.Duration, n)
	for i := range n {
		group.Go(func() error {
			defer func(began time.Time) { times[i] = time.Since(began) }(time.Now())
			return do(i)
		})
	}
	return times, group.Wait()
}

func percentile(times []time.Duration, percent int) time.Duration {
	slices.Sort(times)
	return times[(percent*len(times)+99)/100-1].Round(100 * time.Microsecond)
}

func (b *bench) timeRate() error {
	const clients, cpu = 8, "process_cpu_seconds_total"
	for _, engine := range []string{"wasm", "native"} {
		s, err := b.start("--engine", engine)
		if err != nil {
			return err
		}
		defer s.stop()
		for _, route := range []struct {
			name string
			call func(int) error
		}{{"evaluate", func(int) error { return s.evaluate() }}, {"evaluations", func(int) error { return s.evaluateStored("") }}} {
			warmUpErr := route.call(0)
			before, beforeErr := s.metric(cpu)
			began := time.Now()
			times, err := repeat(b.requests, clients, route.call)
			n, took := float64(b.requests), time.Since(began)
			after, afterErr := s.metric(cpu)
			err = errors.Join(warmUpErr, beforeErr, err, afterErr)
			if err != nil {
				return err
			}
			fmt.Printf("%s, %s: %.0f a second, p50 %v, p99 %v, %.0f ms of CPU each\n",
				route.name, engine, n/took.Seconds(), percentile(times, 50), percentile(times, 99), (after-before)*1000/n)
		}
	}
	return nil
}

// timeHealth probes on a fixed schedule, so that a stall counts for every probe that falls in it.
func (b *bench) timeHealth() error {
	const probes, interval = 1000, 10 * time.Millisecond
	workers := max(runtime.NumCPU(), 2)
	s, err := b.start("--workers", strconv.Itoa(workers), "--plugin-call-fuel", "1e15", "--plugin-run-fuel", "1e15")
	if err != nil {
		return err
	}
	defer s.stop()
	module, err := os.ReadFile("build/out/tmp/fixtures/spin.wasm")
	if err != nil {
		return err
	}
	spin, err := s.addPlugin(module)
	for query := "?placement=" + spin; err == nil && workers > 0; query, workers = "", workers-1 {
		_, err = s.post("evaluations"+query, 40_000_000)
	}
	if err != nil {
		return err
	}
	// Other clients keep allocating memory, so the runs must pause for the garbage collector.
	go func() {
		for s.evaluate() == nil {
			time.Sleep(100 * time.Millisecond)
		}
	}()
	began, late := time.Now().Add(time.Second), make([]time.Duration, probes)
	_, err = repeat(probes, 50, func(i int) error {
		due := began.Add(time.Duration(i) * interval)
		time.Sleep(time.Until(due))
		_, err := s.get("healthz")
		late[i] = time.Since(due)
		return err
	})
	running, runningErr := s.metric(`fairground_evaluations\{state="running"\}`)
	fmt.Printf("healthz, with %.0f runs going on: p50 %v, p99 %v, longest %v\n", running, percentile(late, 50), percentile(late, 99), percentile(late, 100))
	err = errors.Join(err, runningErr)
	if err == nil && (percentile(late, 99) > 100*time.Millisecond || int(running) < max(runtime.NumCPU(), 2)) {
		err = errors.New("p99 is over 100 ms, or some worker was idle")
	}
	return err
}

func (s *server) metric(pattern string) (float64, error) {
	text, err := s.get("metrics")
	found := regexp.MustCompile(`(?m)^` + pattern + ` (\S+)$`).FindSubmatch(text)
	if found == nil {
		return 0, errors.Join(err, fmt.Errorf("there is no metric %s", pattern))
	}
	return strconv.ParseFloat(string(found[1]), 64)
}

func utf16(text string) (encoded []byte) {
	for _, letter := range []byte(text) {
		encoded = append(encoded, letter, 0)
	}
	return encoded
}

// watchMemory gives each plugin another name, which is in its data, so that each is compiled anew.
func (b *bench) watchMemory() error {
	const stretches = 5
	module, err := os.ReadFile("build/out/plugins/near-data.wasm")
	if err != nil {
		return err
	} else if !bytes.Contains(module, utf16("near-data")) || b.plugins < stretches {
		return errors.New("it needs at least five plugins, and a module that holds its name")
	}
	s, err := b.start()
	if err != nil {
		return err
	}
	defer s.stop()
	means := make([]float64, stretches)
	for i := range b.plugins / stretches * stretches {
		id, err := s.addPlugin(bytes.Replace(module, utf16("near-data"), utf16(fmt.Sprintf("p%08d", i)), 1))
		if err == nil {
			_, err = repeat(b.evaluations/b.plugins, 13, func(int) error { return s.evaluateStored("?placement=" + id) })
		}
		resident, metricErr := s.metric("process_resident_memory_bytes")
		err = errors.Join(err, metricErr)
		if err != nil {
			return err
		}
		means[i/(b.plugins/stretches)] += resident / (1 << 20) / float64(b.plugins/stretches)
	}
	fmt.Printf("memory over %d evaluations and %d plugins, mean MiB resident in each fifth: %.0f\n", b.evaluations, b.plugins, means)
	if means[stretches-1] > means[1]*1.15 {
		return errors.New("the last fifth needed 15% more than the second")
	}
	return nil
}
