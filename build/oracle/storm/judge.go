package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/build/oracle/internal/jvm"
	"github.com/fairground-sim/fairground/build/oracle/internal/shrink"
)

// enough is how often each feature must change Storm's decisions.
const enough = 20

type judge struct {
	storm                        *jvm.Program
	first, count, decimals, flux uint64
	brief, shrunk                bool
}

// compare returns Storm's answer, and how Fairground's differs from it.
func (j *judge) compare(ctx context.Context, q question, withFigures bool) (want *answer, differs string, err error) {
	if err := j.storm.Ask(ctx, q, &want); err != nil {
		return nil, "", err
	}
	if want.Refusal != "" {
		return nil, "", fmt.Errorf("the scenario's Flux files are unsound: %s", want.Refusal)
	}
	got, err := askTwin(ctx, q, want.times())
	if err != nil {
		return nil, "", err
	}
	return want, difference(want.transcript(withFigures), got.transcript(withFigures)), nil
}

// examine is compare, but prints a difference, and shrinks the first.
func (j *judge) examine(ctx context.Context, name string, q question, withFigures bool) (want *answer, agrees bool, err error) {
	want, differs, err := j.compare(ctx, q, withFigures)
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", name, err)
	}
	if differs == "" {
		return want, true, nil
	}
	fmt.Printf("%s differs:\n%s\n", name, differs)
	if !j.brief && !j.shrunk {
		j.shrunk = true
		small := shrink.Minimize(q, simpler, func(candidate question) bool {
			// A step can leave a scenario that is no longer valid, which Fairground tells more cheaply.
			if _, err := askTwin(ctx, candidate, nil); err != nil {
				return false
			}
			_, still, _ := j.compare(ctx, candidate, withFigures)
			if still != "" {
				differs = still
			}
			return still != ""
		})
		fmt.Printf("and so does\n%s\n%s\n", small.Scenario.file(), differs)
		for _, f := range slices.Concat(small.Flux...) {
			fmt.Printf("# %s\n%s", f.Name, f.Text)
		}
	}
	return want, false, nil
}

func (j *judge) compareAll(ctx context.Context) (passed bool, err error) {
	var agreed uint64
	var executors, evictions int
	counts := &featureCounts{confirmed: map[string]int{}, agreed: true}
	for seed := j.first; seed < j.first+j.count; seed++ {
		q := generate(seed, false)
		want, agrees, err := j.examine(ctx, fmt.Sprint("seed ", seed), q, true)
		if err == nil && !j.brief {
			err = j.countFeatures(ctx, counts, seed, q, want)
		}
		if err != nil {
			return false, err
		}
		if agrees {
			agreed++
		}
		placed, evicted := want.totals()
		executors, evictions = executors+placed, evictions+evicted
	}
	agreedOnDecimals, err := j.countAgreed(ctx, "decimal", j.decimals, false, func(seed uint64) question { return generate(seed, true) })
	if err != nil {
		return false, err
	}
	agreedOnFlux, err := j.countAgreed(ctx, "Flux", j.flux, true, generateFlux)
	if err != nil {
		return false, err
	}
	passed = j.brief || counts.print()
	fmt.Printf("%d of %d scenarios agree in every placement, eviction, status and amount (%d executors placed, %d evictions)\n", agreed, j.count, executors, evictions)
	fmt.Printf("%d of %d with decimal amounts agree in every placement and eviction\n", agreedOnDecimals, j.decimals)
	fmt.Printf("%d of %d written as Flux files agree in every placement, eviction, status and amount\n", agreedOnFlux, j.flux)
	return passed && agreed == j.count && agreedOnDecimals == j.decimals && agreedOnFlux == j.flux, nil
}

func (j *judge) countAgreed(ctx context.Context, kind string, count uint64, withFigures bool, draw func(seed uint64) question) (agreed uint64, _ error) {
	for seed := j.first; seed < j.first+count; seed++ {
		_, agrees, err := j.examine(ctx, fmt.Sprint(kind, " seed ", seed), draw(seed), withFigures)
		if err != nil {
			return 0, err
		}
		if agrees {
			agreed++
		}
	}
	return agreed, nil
}

// totals counts the executors in the workers that were started, and the evictions.
func (a *answer) totals() (executors, evictions int) {
	before := map[string]bool{}
	for _, m := range a.Moments {
		now := map[string]bool{}
		for _, t := range m.Topologies {
			for _, w := range t.Workers {
				key := fmt.Sprint(t.ID, w.Node, w.Port)
				if now[key] = true; !before[key] {
					executors += len(w.Executors)
				}
			}
		}
		before, evictions = now, evictions+len(m.Evictions)
	}
	return executors, evictions
}

type featureCounts struct {
	confirmed map[string]int
	// variants counts the scenarios with a feature off, which are compared like any other.
	variants int
	agreed   bool
}

// countFeatures has Fairground find the switches that matter, which is quick, and Storm confirm each.
func (j *judge) countFeatures(ctx context.Context, counts *featureCounts, seed uint64, q question, on *answer) error {
	same := q.with(func(*spec) {}).Scenario.file()
	for _, f := range features() {
		if counts.confirmed[f.name] >= enough {
			continue
		}
		off := q.with(f.off)
		if slices.Equal(off.Scenario.file(), same) {
			continue
		}
		// A switch can leave the scenario invalid, as when a name is used again with no kill between.
		if guess, err := askTwin(ctx, off, on.times()); err != nil || slices.Equal(guess.placements(), on.placements()) {
			continue
		}
		want, agrees, err := j.examine(ctx, fmt.Sprintf("seed %d without %s", seed, f.name), off, true)
		if err != nil {
			return err
		}
		counts.variants, counts.agreed = counts.variants+1, counts.agreed && agrees
		if !slices.Equal(want.placements(), on.placements()) {
			counts.confirmed[f.name]++
		}
	}
	return nil
}

func (c *featureCounts) print() (passed bool) {
	passed = c.agreed
	fmt.Printf("scenarios in which switching a feature off changes Storm's decisions, counted up to %d:\n", enough)
	for _, f := range features() {
		fmt.Printf("%4d  %s\n", c.confirmed[f.name], f.name)
		passed = passed && c.confirmed[f.name] >= enough
	}
	fmt.Printf("%d scenarios with a feature off were compared too; all agree: %t\n", c.variants, c.agreed)
	return passed
}
