package experiment

import (
	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/yarn/diagnose"
	"github.com/fairground-sim/fairground/core/internal/yarn/rest"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/internal/yarn/simreport"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/report/yarnview"
)

// YARNRun is a YARN cluster in virtual time, with all that can be asked of it.
type YARNRun struct{ *sim.Sim }

func (r YARNRun) Report() *report.Report { return r.writer().Report() }

func (r YARNRun) Containers() int64 { return r.ContainersAllocated() }

func (r YARNRun) Series(query record.Query) (*report.Series, error) {
	return r.State.Series(query, r.TimeMs())
}

func (r YARNRun) Occupancy(node string) *report.Occupancy { return r.writer().Occupancy(node) }

func (r YARNRun) Waits() [][]report.Wait { return r.writer().Waits() }

func (r YARNRun) Watch(name string) diagnosis.WatchedApp { return diagnose.Watch(r.Sim, name) }

func (r YARNRun) Advise() []report.Allowance { return diagnose.Advise(r.Sim) }

func (r YARNRun) Views() *yarnview.Cluster { return rest.Writer{Sim: r.Sim}.Views() }

// UsableLeaves lists the queues that can take the jobs of a trace.
func (r YARNRun) UsableLeaves() []string { return r.Scheduler().(yarnScheduler).UsableLeaves() }

func (r YARNRun) writer() simreport.Writer { return simreport.Writer{Sim: r.Sim} }
