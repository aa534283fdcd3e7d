package core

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

// yarnRun is a YARN cluster in virtual time, with all that can be asked of it.
type yarnRun struct{ *sim.Sim }

func (r yarnRun) Report() *report.Report { return r.writer().Report() }

func (r yarnRun) Containers() int64 { return r.ContainersAllocated() }

func (r yarnRun) Series(query record.Query) (*report.Series, error) {
	return r.State.Series(query, r.TimeMs())
}

func (r yarnRun) Occupancy(node string) *report.Occupancy { return r.writer().Occupancy(node) }

func (r yarnRun) Waits() [][]report.Wait { return r.writer().Waits() }

func (r yarnRun) Subject(name string) diagnosis.Subject { return diagnose.Watch(r.Sim, name) }

func (r yarnRun) Advise() []report.Allowance { return diagnose.Advise(r.Sim) }

func (r yarnRun) Views() *yarnview.Cluster { return rest.Writer{Sim: r.Sim}.Views() }

func (r yarnRun) writer() simreport.Writer { return simreport.Writer{Sim: r.Sim} }
