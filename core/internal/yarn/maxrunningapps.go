package yarn

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// This file has the limit on running apps that both schedulers share. It is maxRunningApps in the FairScheduler's
// MaxRunningAppsEnforcer, and max-parallel-apps in the CapacityScheduler's CSMaxRunningAppsEnforcer.

// AppCounts counts the running apps of a queue or a user against their limit.
type AppCounts[A comparable] struct {
	Running, Limit int
	// NonRunnable lists the apps of a leaf or a user that a limit holds back, in order of arrival.
	NonRunnable []A
}

// RemoveNonRunnable takes an app off that list, if it is there.
func (c *AppCounts[A]) RemoveNonRunnable(a A) {
	i := slices.Index(c.NonRunnable, a)
	if i >= 0 {
		c.NonRunnable = slices.Delete(c.NonRunnable, i, i+1)
	}
}

func (c *AppCounts[A]) isFull() bool { return c.Running >= c.Limit }

// wasFull reports whether the limit was reached just before one app left.
func (c *AppCounts[A]) wasFull() bool { return c.Running == c.Limit-1 }

// AppCountQueue is a queue in a tree of such limits. The root's Parent is the zero Q.
type AppCountQueue[A comparable, Q any] interface {
	comparable
	AppCounts() *AppCounts[A]
	Path() string
	IsLeaf() bool
	Parent() Q
	Children() []Q
}

// CanRunApp checks the user's limit, and then that of each queue from the leaf up
// (MaxRunningAppsEnforcer.canAppBeRunnable). If one refuses and why is not nil, it writes the reason there.
func CanRunApp[A comparable, Q AppCountQueue[A, Q]](leaf Q, user *AppCounts[A], userName string, why *sim.Refusal) bool {
	var none Q
	path, counts := "", user
	for q := leaf; q != none && !counts.isFull(); q = q.Parent() {
		path, counts = q.Path(), q.AppCounts()
	}
	if counts.isFull() && why != nil {
		*why = sim.Refusal{
			Code: report.MaxRunningApps, Queue: path, User: userName,
			Count: int64(counts.Running), CountLimit: int64(counts.Limit),
		}
	}
	return !counts.isFull()
}

// CandidatesAfterRemoval lists the non-runnable apps that may be able to run now that one app has left
// (MaxRunningAppsEnforcer.updateRunnabilityOnAppRemoval). They are those under the highest queue that was full,
// and the user's own if the user was at the limit. YARN starts at most as many apps as there are lists.
func CandidatesAfterRemoval[A comparable, Q AppCountQueue[A, Q]](leaf Q, user *AppCounts[A]) (lists [][]A) {
	var none, highest Q
	for q := leaf; q != none; q = q.Parent() {
		if q.AppCounts().wasFull() {
			highest = q
		}
	}
	if highest != none {
		lists = CandidatesUnder[A](highest)
	}
	if user.wasFull() {
		lists = append(lists, slices.Clone(user.NonRunnable))
	}
	return lists
}

// CandidatesUnder copies the non-runnable apps of each leaf under q, unless a queue on the way there is full
// (MaxRunningAppsEnforcer.gatherPossiblyRunnableAppLists).
func CandidatesUnder[A comparable, Q AppCountQueue[A, Q]](q Q) (lists [][]A) {
	counts := q.AppCounts()
	if counts.isFull() {
		return nil
	}
	if q.IsLeaf() {
		return [][]A{slices.Clone(counts.NonRunnable)}
	}
	for _, child := range q.Children() {
		lists = append(lists, CandidatesUnder[A](child)...)
	}
	return lists
}

// UserAppCounts has the counts of each user, by the user's index.
type UserAppCounts[A comparable] map[int]*AppCounts[A]

// Of returns a user's counts, and sets their limit to the one in force.
func (u UserAppCounts[A]) Of(user, limit int) *AppCounts[A] {
	if u[user] == nil {
		u[user] = &AppCounts[A]{}
	}
	u[user].Limit = limit
	return u[user]
}
