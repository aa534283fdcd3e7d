package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/build/oracle/internal/jvm"
	"github.com/fairground-sim/fairground/build/oracle/internal/shrink"
	"github.com/fairground-sim/fairground/build/oracle/internal/timeout"
)

// minDecisive is how often each feature must change Storm's decisions.
const minDecisive = 20

type runner struct {
	storm                        *jvm.Program
	series                       timeout.Series
	first, count, decimals, flux uint64
	brief, shrunk                bool
}

// compare returns Storm's answer, and how Fairground's differs from it.
func (r *runner) compare(ctx context.Context, q question, withFigures bool) (want *answer, differs string, err error) {
	if err := r.storm.Ask(ctx, q, &want); err != nil {
		return nil, "", err
	}
	if want.Refusal != "" {
		return nil, "", fmt.Errorf("the scenario's Flux files are invalid: %s", want.Refusal)
	}
	got, err := askTwin(ctx, q, want.times())
	if err != nil {
		return nil, "", err
	}
	return want, difference(want.transcript(withFigures), got.transcript(withFigures)), nil
}

// compareAndPrint compares one question, prints any difference, and shrinks the first. Want is nil if the scenario timed out.
func (r *runner) compareAndPrint(ctx context.Context, name string, q question, withFigures bool) (want *answer, agrees bool, err error) {
	var differs string
	finished, err := r.series.Run(ctx, name, func(ctx context.Context) (err error) {
		want, differs, err = r.compare(ctx, q, withFigures)
		return err
	})
	if !finished {
		return nil, false, err
	}
	if differs == "" {
		return want, true, nil
	}
	fmt.Printf("%s differs:\n%s\n", name, differs)
	if !r.brief && !r.shrunk {
		r.shrunk = true
		r.printSmallest(ctx, q, withFigures, differs)
	}
	return want, false, nil
}

func (r *runner) printSmallest(ctx context.Context, q question, withFigures bool, differs string) {
	small := shrink.Minimize(ctx, r.series.Limit, q, simpler, func(ctx context.Context, candidate question) bool {
		// A step can make the scenario invalid. Fairground finds that out sooner than Storm.
		if _, err := askTwin(ctx, candidate, nil); err != nil {
			return false
		}
		_, still, _ := r.compare(ctx, candidate, withFigures)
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

func (r *runner) compareAll(ctx context.Context) (passed bool, err error) {
	var agreed uint64
	var executors, evictions int
	counts := &featureCounts{confirmed: map[string]int{}, agreed: true}
	for seed := r.first; seed < r.first+r.count; seed++ {
		q := generate(seed, false)
		want, agrees, err := r.compareAndPrint(ctx, fmt.Sprint("seed ", seed), q, true)
		if err != nil {
			return false, err
		}
		if want == nil {
			continue
		}
		if !r.brief {
			if err := r.countFeatures(ctx, counts, seed, q, want); err != nil {
				return false, err
			}
		}
		if agrees {
			agreed++
		}
		placed, evicted := want.totals()
		executors, evictions = executors+placed, evictions+evicted
	}
	agreedOnDecimals, err := r.countAgreed(ctx, "decimal", r.decimals, false, func(seed uint64) question { return generate(seed, true) })
	if err != nil {
		return false, err
	}
	agreedOnFlux, err := r.countAgreed(ctx, "Flux", r.flux, true, generateFlux)
	if err != nil {
		return false, err
	}
	passed = r.brief || counts.print()
	fmt.Printf("%d of %d scenarios agree in every placement, eviction, status and amount (%d executors placed, %d evictions)\n", agreed, r.count, executors, evictions)
	fmt.Printf("%d of %d with decimal amounts agree in every placement and eviction\n", agreedOnDecimals, r.decimals)
	fmt.Printf("%d of %d written as Flux files agree in every placement, eviction, status and amount\n", agreedOnFlux, r.flux)
	passed = passed && r.series.Exceeded == 0
	return passed && agreed == r.count && agreedOnDecimals == r.decimals && agreedOnFlux == r.flux, nil
}

func (r *runner) countAgreed(ctx context.Context, kind string, count uint64, withFigures bool, draw func(seed uint64) question) (agreed uint64, _ error) {
	for seed := r.first; seed < r.first+count; seed++ {
		_, agrees, err := r.compareAndPrint(ctx, fmt.Sprint(kind, " seed ", seed), draw(seed), withFigures)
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
				now[key] = true
				if !before[key] {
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

// countFeatures first asks Fairground which features matter in a scenario, which is quick. Storm then confirms each.
func (r *runner) countFeatures(ctx context.Context, counts *featureCounts, seed uint64, q question, on *answer) error {
	same := q.with(func(*spec) {}).Scenario.file()
	for _, f := range features() {
		if counts.confirmed[f.name] >= minDecisive {
			continue
		}
		off := q.with(f.off)
		if slices.Equal(off.Scenario.file(), same) {
			continue
		}
		// A switch can leave the scenario invalid, as when a name is used again with no kill between.
		name, matters := fmt.Sprintf("seed %d without %s", seed, f.name), false
		_, err := r.series.Run(ctx, name, func(ctx context.Context) error {
			guess, invalid := askTwin(ctx, off, on.times())
			matters = invalid == nil && !slices.Equal(guess.placements(), on.placements())
			return nil
		})
		if err != nil {
			return err
		}
		if !matters {
			continue
		}
		want, agrees, err := r.compareAndPrint(ctx, name, off, true)
		if err != nil {
			return err
		}
		counts.variants, counts.agreed = counts.variants+1, counts.agreed && agrees
		if want != nil && !slices.Equal(want.placements(), on.placements()) {
			counts.confirmed[f.name]++
		}
	}
	return nil
}

func (c *featureCounts) print() (passed bool) {
	passed = c.agreed
	fmt.Printf("scenarios in which switching a feature off changes Storm's decisions, counted up to %d:\n", minDecisive)
	for _, f := range features() {
		fmt.Printf("%4d  %s\n", c.confirmed[f.name], f.name)
		passed = passed && c.confirmed[f.name] >= minDecisive
	}
	fmt.Printf("%d scenarios with a feature off were compared too; all agree: %t\n", c.variants, c.agreed)
	return passed
}
