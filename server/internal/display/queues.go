package display

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
)

func queueWaits(r *report.Report) string {
	if len(r.Apps) == 0 {
		return ""
	}
	wait := func(title string, pick func(report.Waits) int64) column[report.Queue] {
		return numberColumn(title, func(q report.Queue) string {
			if q.Apps == 0 {
				return none
			}
			return Duration(pick(q.WaitMs))
		})
	}
	causes := waitByQueueAndCause(r.Apps)
	return section("Waits, from submission to the first task", r.Queues,
		textColumn("queue", func(q report.Queue) string { return q.Path }),
		numberColumn("apps", func(q report.Queue) string { return Count(q.Apps) }),
		numberColumn("containers", func(q report.Queue) string { return Count(q.Containers) }),
		numberColumn("preempted", func(q report.Queue) string { return Count(q.Preempted) }).omitIfEmpty(),
		wait("p50", func(w report.Waits) int64 { return w.P50 }),
		wait("p95", func(w report.Waits) int64 { return w.P95 }),
		wait("max", func(w report.Waits) int64 { return w.Max }),
		textColumn("main cause", func(q report.Queue) string { return mainCause(causes[q.Path]) }).omitIfEmpty(),
	)
}

// waitByQueueAndCause adds each app's wait to its queue and to that queue's ancestors.
func waitByQueueAndCause(apps []report.App) map[string]map[report.ReasonCode]int64 {
	waits := map[string]map[report.ReasonCode]int64{}
	for _, app := range apps {
		for path := app.Queue; path != ""; path = path[:max(0, strings.LastIndexByte(path, '.'))] {
			if waits[path] == nil {
				waits[path] = map[report.ReasonCode]int64{}
			}
			for cause, ms := range app.WaitByCause {
				waits[path][cause] += ms
			}
		}
	}
	return waits
}

func mainCause(waits map[report.ReasonCode]int64) string {
	var (
		main  report.ReasonCode
		total int64
	)
	for _, cause := range slices.Sorted(maps.Keys(waits)) {
		total += waits[cause]
		if waits[cause] > waits[main] {
			main = cause
		}
	}
	if total == 0 {
		return none
	}
	return fmt.Sprintf("%s (%.0f%%)", main, 100*float64(waits[main])/float64(total))
}

// queuePartition is one queue on one partition.
type queuePartition struct {
	path string
	report.Partition
}

// queueUse returns a table for each resource that a partition has or is asked for.
func queueUse(queues []report.Queue) string {
	partitions := map[string][]queuePartition{}
	for _, q := range queues {
		partitions[""] = append(partitions[""], queuePartition{q.Path, q.Partition})
		for label, partition := range q.Partitions {
			partitions[label] = append(partitions[label], queuePartition{q.Path, partition})
		}
	}
	var out strings.Builder
	for _, label := range slices.Sorted(maps.Keys(partitions)) {
		root := partitions[label][0]
		for _, resource := range resourceNames(root.Max) {
			if root.Max[resource] > 0 || root.PeakUsed[resource] > 0 || root.Pending[resource] > 0 {
				out.WriteString(useOf(resource, label, partitions[label]))
			}
		}
	}
	return out.String()
}

func useOf(resource, label string, rows []queuePartition) string {
	heading := "Use of " + resource
	if label != "" {
		heading += ", on nodes labelled " + label
	}
	of := func(title string, pick func(queuePartition) report.Resources) column[queuePartition] {
		return numberColumn(title, func(s queuePartition) string { return amount(resource, pick(s)[resource]) })
	}
	return section(heading, rows,
		textColumn("queue", func(s queuePartition) string { return s.path }),
		of("guaranteed", func(s queuePartition) report.Resources { return s.Guaranteed }),
		of("steady share", func(s queuePartition) report.Resources { return s.SteadyFairShare }).omitIfEmpty(),
		of("fair share", func(s queuePartition) report.Resources { return s.FairShare }).omitIfEmpty(),
		of("max", func(s queuePartition) report.Resources { return s.Max }),
		of("mean", func(s queuePartition) report.Resources { return s.MeanUsed }),
		of("peak", func(s queuePartition) report.Resources { return s.PeakUsed }),
		of("at end", func(s queuePartition) report.Resources { return s.Used }).omitIfEmpty(),
		of("pending", func(s queuePartition) report.Resources { return s.Pending }).omitIfEmpty(),
	)
}
