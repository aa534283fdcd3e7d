package input

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/xmltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// What an estimate assumes, as the ResourceManager tells of no single container.
const (
	mapReduceAMMiB = 2048
	// No container is over YARN's default maximum allocation.
	largestMiB, mostVCores = 8192, 4
	// A MapReduce job's containers come in waves; any other app holds its own to the end.
	waveMs, mostWaves = 60_000, 1000
	// firstBeatMs passes between an AM's start and its first ask.
	firstBeatMs = 1000
)

type appsReader struct {
	*loader
	trace                     *trace
	live, unlaunched, untimed omissions
}

func (l *loader) readAppsJSON(t *trace, text []byte) {
	r := &appsReader{loader: l, trace: t}
	l.eachRecord(t, text, "list of apps", func(root *reply) bool { return r.read(cmp.Or(root.get("apps"), root)) })
	r.finish()
}

func (l *loader) parseAppsXML(root *xmltree.Element) *scenario.Scenario {
	return l.parseTrace(root.Source.File, func(t *trace) {
		r := &appsReader{loader: l, trace: t}
		r.read((*reply)(l.follow(elementAsNode(root))))
		r.finish()
	})
}

// read takes an answer of /ws/v1/cluster/apps.
func (r *appsReader) read(list *reply) bool {
	for _, record := range list.all("app") {
		if !r.addJob(r.trace, r.app(record)) {
			return false
		}
	}
	return true
}

func (r *appsReader) finish() {
	if r.trace.dated = true; r.findings.Failed() {
		return
	} else if len(r.trace.jobs) == 0 {
		r.findings.Warnf(r.trace.at, "no-apps", "this answer lists no apps")
		return
	}
	r.findings.Warnf(r.trace.at, "estimate", "this workload is an estimate: the ResourceManager tells each app's times and resource-seconds, and its containers are worked back from them")
	r.warnOf(&r.live, "still-running", "an app that had not ended when this list was saved is replayed for as long as it had run by then")
	r.warnOf(&r.unlaunched, "never-ran", "an app that never had a container tells nothing of its size, and is replayed as an AM alone")
	r.warnOf(&r.untimed, "no-launch-time", "with no launchTime, which older ResourceManagers lack, an app's time in the queue counts as running time")
}

func (r *appsReader) app(record *reply) scenario.App {
	submitMs := r.moment(record, "startedTime", required)
	launchMs, finishMs := r.moment(record, "launchTime", 0), r.moment(record, "finishedTime", 0)
	app := scenario.App{
		Name: record.text("id"), User: record.text("user"), Queue: record.text("queue"), Submit: scenario.Duration(submitMs),
		Label: namedLabel(record.text("appNodeLabelExpression")), AM: &scenario.AM{Label: namedLabel(record.text("amNodeLabelExpression"))},
		Observed: &scenario.Observed{Start: span(submitMs, launchMs), Elapsed: span(submitMs, finishMs), Estimate: true}, Source: record.Source,
	}
	if app.AM.Unmanaged = record.text("unmanagedApplication") == "true"; app.Name == "" {
		r.findings.Errorf(record.Source, "missing-key", `this app needs "id"`)
	}
	if priority := int(record.number("priority")); priority > 0 {
		app.Priority = &priority
	}
	if finishMs <= 0 {
		r.live.add(record.Source)
		finishMs = submitMs + r.integer(record, "elapsedTime", required, -1)
	}
	r.trace.seenUntil = append(r.trace.seenUntil, finishMs)
	memorySeconds, vcoreSeconds := r.figure(record, "memorySeconds", required, -1), r.figure(record, "vcoreSeconds", required, -1)
	if launchMs <= 0 && memorySeconds <= 0 {
		r.unlaunched.add(record.Source)
		return app
	} else if launchMs <= 0 && !app.AM.Unmanaged {
		r.untimed.add(record.Source)
	}
	runMs := max(finishMs-max(launchMs, submitMs), 1)
	estimate(&app, runMs, float64(memorySeconds*1000), float64(vcoreSeconds*1000), strings.EqualFold(record.text("applicationType"), "MAPREDUCE"))
	return app
}

// moment reads a time, which is 0 or less if it has not come.
func (r *appsReader) moment(record *reply, key string, usual int64) int64 {
	ms := r.integer(record, key, usual, -1)
	if ms < year1973 && record.has(key) && (ms > 0 || usual == required) {
		r.findings.Errorf(record.get(key).Source, "bad-value", "%s must be in milliseconds since 1970, and is %s", key, quoted(record.text(key)))
	}
	return ms
}

// namedLabel drops <Not set> and <DEFAULT_PARTITION>.
func namedLabel(expression string) string {
	if strings.HasPrefix(expression, "<") {
		return ""
	}
	return expression
}

// estimate gives an app an AM, and as few equal containers as spend the rest of its memory-time within its run.
func estimate(app *scenario.App, runMs int64, memoryMs, vcoreMs float64, inWaves bool) {
	run := float64(runMs)
	if !app.AM.Unmanaged {
		am := int64(mibInGiB)
		if inWaves && memoryMs/run >= mapReduceAMMiB {
			am = mapReduceAMMiB
		}
		app.AM.Resources = containerSize(am, 1)
		memoryMs, vcoreMs = memoryMs-float64(float64(am)*run), vcoreMs-run
	}
	windowMs := max(runMs-firstBeatMs, 1)
	app.Tasks = []scenario.Stage{{Name: "driver", Count: new(0), Delay: scenario.Duration(windowMs), Source: app.Source}}
	if memoryMs < mibInGiB*1000 {
		return
	}
	perVCore := memoryMs / max(vcoreMs, run)
	memory := min(max(math.Round(perVCore/mibInGiB), 1)*mibInGiB, largestMiB)
	vcores := min(max(math.Round(memory/perVCore), 1), mostVCores)
	if vcoreMs < run {
		vcores = 1
	}
	containerMs := memoryMs / memory
	width := min(math.Ceil(containerMs/float64(max(windowMs, firstBeatMs))), math.MaxInt32)
	durationMs, waves := int64(min(containerMs/width, maxTraceMs)), int64(1)
	if inWaves {
		waves = min(max(ceilDiv(durationMs, waveMs), 1), mostWaves)
	}
	app.Tasks = append(app.Tasks, waveStages(waves, scenario.Stage{
		Count: new(int(width)), Resources: containerSize(int64(memory), int64(vcores)), Duration: scenario.Duration(durationMs / waves), Source: app.Source,
	})...)
}

// waveStages repeats a stage, each time after the last.
func waveStages(count int64, stage scenario.Stage) (stages []scenario.Stage) {
	for i := range count {
		stage.Name = "wave-" + strconv.FormatInt(i+1, 10)
		stages, stage.After = append(stages, stage), []string{stage.Name}
	}
	return stages
}
