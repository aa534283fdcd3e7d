package examples

import (
	"fmt"
	"testing"

	"github.com/fairground-sim/fairground/core/scenario"
)

// BenchmarkPlacement times whole runs, from the files to the report, on 1,000 nodes
// that are kept busy with containers of three sizes.
func BenchmarkPlacement(b *testing.B) {
	apps := "nodes: [{name: n, count: 1000, resources: {memory: 64Gi, vcores: 32}}]\napps:\n"
	for i, size := range []string{"2Gi", "4Gi", "8Gi"} {
		apps += fmt.Sprintf("  - {name: app%d, count: 40, every: 10s, user: u%[1]d, queue: %c, tasks: [{count: 1000, resources: {memory: %s}, duration: %ds}]}\n",
			i, "aba"[i], size, 31+6*i)
	}
	for _, example := range []string{"binpack", "best-fit", "near-data"} {
		for _, scheduler := range []string{scenario.Capacity, scenario.Fair} {
			b.Run(example+"/"+scheduler, func(b *testing.B) {
				run(b, schedulers[scheduler]+apps, example, "0s") // compiles it
				var placed, calls, fuel int64
				for b.Loop() {
					result := run(b, schedulers[scheduler]+apps, example, "")
					placed, calls, fuel = placed+result.Summary.Containers, calls+result.Plugins[0].Calls, fuel+result.Plugins[0].Fuel
				}
				b.ReportMetric(float64(placed)/b.Elapsed().Seconds(), "placements/s")
				b.ReportMetric(float64(placed)/float64(calls), "placements/call")
				b.ReportMetric(float64(fuel)/float64(placed), "fuel/placement")
			})
		}
	}
}
