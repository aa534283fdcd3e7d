package history

import (
	"math"
	"strconv"

	"github.com/fairground-sim/fairground/core/internal/input/jobs"
	"github.com/fairground-sim/fairground/core/internal/input/units"
	"github.com/fairground-sim/fairground/core/scenario"
)

// The ResourceManager does not list containers, so an estimate makes these assumptions.
const (
	mapReduceAMMiB = 2048
	// No container is over YARN's default maximum allocation.
	maxMiB, maxVCores = 8192, 4
	// A MapReduce job's containers come in waves; any other app holds its containers to the end.
	waveMs, maxWaves = 60_000, 1000
	// firstHeartbeatMs passes between an AM's start and its first request.
	firstHeartbeatMs = 1000
)

// estimate gives an app an AM, and the fewest equal containers that use the rest of its memory-seconds within its run time.
func estimate(app *scenario.App, runMs int64, memoryMs, vcoreMs float64, inWaves bool) {
	run := float64(runMs)
	if !app.AM.Unmanaged {
		am := int64(jobs.GiB)
		if inWaves && memoryMs/run >= mapReduceAMMiB {
			am = mapReduceAMMiB
		}
		app.AM.Resources = jobs.Size(am, 1)
		memoryMs, vcoreMs = memoryMs-float64(float64(am)*run), vcoreMs-run
	}
	windowMs := max(runMs-firstHeartbeatMs, 1)
	app.Tasks = []scenario.Stage{{Name: "driver", Count: new(0), Delay: scenario.Duration(windowMs), Source: app.Source}}
	if memoryMs < jobs.GiB*1000 {
		return
	}
	perVCore := memoryMs / max(vcoreMs, run)
	memory := min(max(math.Round(perVCore/jobs.GiB), 1)*jobs.GiB, maxMiB)
	vcores := min(max(math.Round(memory/perVCore), 1), maxVCores)
	if vcoreMs < run {
		vcores = 1
	}
	containerMs := memoryMs / memory
	width := min(math.Ceil(containerMs/float64(max(windowMs, firstHeartbeatMs))), math.MaxInt32)
	durationMs, waves := int64(min(containerMs/width, units.MaxTimeMs)), int64(1)
	if inWaves {
		waves = min(max(jobs.CeilDiv(durationMs, waveMs), 1), maxWaves)
	}
	app.Tasks = append(app.Tasks, waveStages(waves, scenario.Stage{
		Count:     new(int(width)),
		Resources: jobs.Size(int64(memory), int64(vcores)),
		Duration:  scenario.Duration(durationMs / waves),
		Source:    app.Source,
	})...)
}

// waveStages repeats a stage, each time after the one before.
func waveStages(count int64, stage scenario.Stage) (stages []scenario.Stage) {
	for i := range count {
		stage.Name = "wave-" + strconv.FormatInt(i+1, 10)
		stages = append(stages, stage)
		stage.After = []string{stage.Name}
	}
	return stages
}
