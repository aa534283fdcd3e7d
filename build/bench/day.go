//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/fairground-sim/fairground/core/scenario"
)

const queues = `version: 1
config:
  yarn.scheduler.capacity.root.queues: adhoc,prod
  yarn.scheduler.capacity.root.adhoc.capacity: 40
  yarn.scheduler.capacity.root.prod.capacity: 60
  yarn.scheduler.capacity.root.prod.maximum-capacity: 80
  yarn.scheduler.capacity.root.prod.queues: etl,models,reports
  yarn.scheduler.capacity.root.prod.etl.capacity: 50
  yarn.scheduler.capacity.root.prod.etl.user-limit-factor: 2
  yarn.scheduler.capacity.root.prod.models.capacity: 25
  yarn.scheduler.capacity.root.prod.reports.capacity: 25
`

// generatedDay returns four leaf queues and a SWIM trace of a day, the same each
// time. As in real traces, most jobs have one map, and a few have thousands.
func generatedDay() []scenario.File {
	const (
		jobs       = 6000
		meanGap    = 24 * 3600 / jobs
		blockBytes = 128 << 20
	)
	random := rand.New(rand.NewPCG(1, 1))
	var trace []byte
	for job, submit := 0, 0; job < jobs; job++ {
		gap, input := random.IntN(2*meanGap+2), random.Int64N(blockBytes)
		if random.IntN(10) == 0 {
			input <<= 1 + random.IntN(12)
		}
		submit += gap
		shuffle := input / 4 * random.Int64N(2)
		trace = fmt.Appendf(trace, "job%d\t%d\t%d\t%d\t%d\t%d\n", job, submit, gap, input, shuffle, input/8)
	}
	return []scenario.File{{Name: "queues.yaml", Data: []byte(queues)}, {Name: "day.tsv", Data: trace}}
}
