package main

import (
	"context"
	"fmt"
	"time"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
)

// wantedSpeedUp is how many times faster than Storm the native engine must be.
const wantedSpeedUp = 10

// benchTopologies is the number of topologies that nearly fill the large cluster.
const benchTopologies = 11

// largeCluster has 25 racks of 40 nodes.
func largeCluster(topologies int) question {
	s := spec{Scheduler: "storm", Config: config{
		"topology.worker.max.heap.size.mb": 8192, "supervisor.cpu.capacity": 4700, "supervisor.memory.capacity.mb": 226_200,
	}}
	var ports []int
	for i := range 66 {
		ports = append(ports, 6700+i)
	}
	s.Config["supervisor.slots.ports"] = ports
	for i := range 25 * 40 {
		s.Nodes = append(s.Nodes, node{Name: fmt.Sprintf("r%03ds%03d", i/40, i%40), Rack: fmt.Sprintf("/rack-%d", i/40)})
	}
	var components []component
	for i := range 5 + 40 {
		c := component{Name: fmt.Sprint("spout-", i), Parallelism: 30, CPU: new(88.0), OnHeap: new(775.0), OffHeap: new(25.0)}
		if i >= 5 {
			c.Name, c.Parallelism, c.Inputs = fmt.Sprint("bolt-", i-5), 114, []input{{From: components[i%5].Name}}
		}
		components = append(components, c)
	}
	for i := range topologies {
		s.Topologies = append(s.Topologies, topology{Name: fmt.Sprint("large-", i), Components: components})
	}
	return question{Scenario: s}
}

// bench favours Storm: it is warm, and only its scheduler is timed. Fairground is timed
// on its first run, from the scenario's text to the decoded report.
func (r *runner) bench(ctx context.Context) (passed bool, err error) {
	r.storm.Fresh = true
	q := largeCluster(benchTopologies)
	var want answer
	for _, asked := range []question{largeCluster(1), q} {
		want = answer{}
		if err := r.storm.Ask(ctx, asked, &want); err != nil {
			return false, err
		}
	}
	r.storm.Close()

	var decisions []report.Decision
	input, start := q.input(), time.Now()
	end, err := core.Run(ctx, core.NewEngine(core.Host{}), input, func(p core.Progress) { decisions = append(decisions, p.Decisions...) })
	if err != nil {
		return false, err
	}
	seconds := time.Since(start).Seconds()

	got := answer{Moments: []moment{momentOf(end, decisions)}}
	differs := difference(want.transcript(true), got.transcript(true))
	executors, _ := want.totals()
	speedUp := want.SchedulingSeconds / seconds
	fmt.Printf("%d executors of %d topologies placed on %d nodes\n", executors, len(q.Scenario.Topologies), len(q.Scenario.Nodes))
	fmt.Printf("Storm %.2f s, Fairground %.3f s: %.0f times faster; the same placements: %t\n%s", want.SchedulingSeconds, seconds, speedUp, differs == "", differs)
	return differs == "" && speedUp >= wantedSpeedUp, nil
}
