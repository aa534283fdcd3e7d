package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/display"
)

const (
	barSteps    = 1000
	barInterval = 100 * time.Millisecond
)

// progressBar draws a run's progress on standard error, if that is a terminal.
type progressBar struct {
	bar *progressbar.ProgressBar
	// drawn is when the bar was last drawn. It begins as the run's start, so that a quick run draws nothing.
	drawn time.Time
}

func newProgressBar() *progressBar {
	return &progressBar{drawn: time.Now(), bar: progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetWidth(24),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd(),
	)}
}

func (p *progressBar) show(progress core.Progress) {
	if time.Since(p.drawn) >= barInterval {
		p.draw(progress.Fraction, fmt.Sprintf("%s simulated, %s containers",
			display.Duration(progress.TimeMs), display.Count(progress.Containers)))
	}
}

func (p *progressBar) draw(fraction float64, description string) {
	if time.Since(p.drawn) < barInterval {
		return
	}
	p.drawn = time.Now()
	p.bar.Describe(description)
	// A full bar would count as finished, and could no longer be redrawn or cleared.
	_ = p.bar.Set(min(int(fraction*barSteps), barSteps-1))
}

func (p *progressBar) clear() { _ = p.bar.Clear() }
