// Package diagnosis is what a scheduler tells of one app when it is questioned: the
// check that holds it back, that check's arithmetic and settings, and the
// changes that might help. Package explain does the asking, and tries the changes.
package diagnosis

import (
	"fmt"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/report"
)

// Never is a time that has not come.
const Never = math.MaxInt64

// Simulation is a run that can be questioned.
type Simulation interface {
	Step(work int) (done bool, err error)
	Now() int64
	StopAt(timeMs int64)
	Containers() int64
	Report() *report.Report
	// Subject starts to watch an app or a topology, which may be yet to come.
	Subject(name string) Subject
}

// Subject is one app in one run. Asking it changes nothing.
type Subject interface {
	// Standing is cheap enough to call after every step, and Cause nearly so.
	Standing() Standing
	// Cause is what the app waits for, or nothing if it wants nothing.
	Cause() report.ReasonCode
	// Losses covers the time since the watch began.
	Losses() []report.Loss
	// Account tells what holds the app back or ended it, and is nil if nothing does.
	Account() *Account
	// AccountOf tells what is behind a loss.
	AccountOf(loss report.Reason) *Account
	// KillsInVain tells of those that concern the app since its first call, and is nil if there
	// are none. It must be called after every step.
	KillsInVain() *InVain
	// Plugins tells what the run's plugins have lately decided for the app.
	Plugins() []string
}

// Standing is where an app stands. State is empty until it is submitted.
type Standing struct {
	State report.AppState
	// BeganMs is when its wait ended, and EndMs when it did. Either may be Never.
	SubmitMs, BeganMs, EndMs int64
	// Tasks counts its running containers, but for its AM.
	Tasks, Pending, Preempted int64
	// CutShort says that the scheduler refused it or ended it.
	CutShort bool
}

// Account is a refusal, worked out.
type Account struct {
	Reason     report.Reason
	Arithmetic []string
	Settings   []report.Setting
	Remedies   []Remedy
}

// Remedy is some levers to pull together. The search leaves out those that are not needed.
type Remedy struct {
	Levers []Lever
	// IsLastResort marks one that is tried only if nothing simpler solves the problem.
	IsLastResort bool
}

// InVain tells of preemption by which nobody gained.
type InVain struct {
	report.InVain
	// Limit is what kept the waiting app from the room. It is nil if that app only lost its turn.
	Limit *Account
}

// Stepf adds a line of arithmetic.
func (a *Account) Stepf(format string, args ...any) {
	a.Arithmetic = append(a.Arithmetic, fmt.Sprintf(format, args...))
}

// Cite adds a setting, and returns it.
func (a *Account) Cite(s report.Setting) report.Setting {
	if !slices.Contains(a.Settings, s) {
		a.Settings = append(a.Settings, s)
	}
	return s
}

// Offer adds a remedy. It leaves out the levers that have no way to go.
func (a *Account) Offer(levers ...Lever) { a.offer(levers, false) }

// OfferLastResort is Offer, for a remedy that is tried only if nothing simpler solves the problem.
func (a *Account) OfferLastResort(levers ...Lever) { a.offer(levers, true) }

// OfferWithFallback offers some levers and, should they not be enough, the same together with more.
func (a *Account) OfferWithFallback(first, more []Lever) {
	before := len(a.Remedies)
	a.Offer(first...)
	a.offer(slices.Concat(first, more), len(a.Remedies) > before)
}

func (a *Account) offer(levers []Lever, isLastResort bool) {
	levers = slices.DeleteFunc(slices.Clone(levers), func(l Lever) bool { return l.Steps <= 0 })
	if len(levers) > 0 {
		a.Remedies = append(a.Remedies, Remedy{levers, isLastResort})
	}
}

// AddLoss counts containers under their cause. Only a cause's first loss is put into words.
func AddLoss(losses []report.Loss, code report.ReasonCode, containers, nowMs int64, message func() string) []report.Loss {
	i := slices.IndexFunc(losses, func(l report.Loss) bool { return l.Code == code })
	if i < 0 {
		i, losses = len(losses), append(losses, report.Loss{Reason: report.Reason{Code: code, Message: message()}, FirstMs: nowMs})
	}
	losses[i].Containers += containers
	losses[i].LastMs = nowMs
	return losses
}
