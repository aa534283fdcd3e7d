package yarn

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Slots is a queue's or a user's standing under a limit on running apps.
type Slots[A comparable] struct {
	Running, Limit int
	// Parked lists a leaf's or a user's apps that wait for a slot, in order of arrival.
	Parked []A
}

// Unpark takes an app off the list, if it is there.
func (s *Slots[A]) Unpark(a A) {
	if i := slices.Index(s.Parked, a); i >= 0 {
		s.Parked = slices.Delete(s.Parked, i, i+1)
	}
}

// SlotQueue is a queue in a tree of such limits. The root's Parent is the zero Q.
type SlotQueue[A comparable, Q any] interface {
	comparable
	Slots() *Slots[A]
	Path() string
	IsLeaf() bool
	Parent() Q
	Children() []Q
}

// HasSlot checks the user's limit, and that of each queue from the leaf up. Why may be nil.
func HasSlot[A comparable, Q SlotQueue[A, Q]](leaf Q, user *Slots[A], userName string, why *sim.Refusal) bool {
	var top Q
	path, slots := "", user
	for q := leaf; q != top && slots.Running < slots.Limit; q = q.Parent() {
		path, slots = q.Path(), q.Slots()
	}
	if slots.Running >= slots.Limit && why != nil {
		*why = sim.Refusal{Code: report.MaxRunningApps, Queue: path, User: userName, Count: int64(slots.Running), CountLimit: int64(slots.Limit)}
	}
	return slots.Running < slots.Limit
}

// Heirs follows an app's leaving its slots. It lists the parked apps that may now run:
// those under the highest queue that was full, and the user's if the user was. YARN
// starts at most as many apps as there are lists.
func Heirs[A comparable, Q SlotQueue[A, Q]](leaf Q, user *Slots[A]) (lists [][]A) {
	var top, freed Q
	for q := leaf; q != top; q = q.Parent() {
		if slots := q.Slots(); slots.Running == slots.Limit-1 {
			freed = q
		}
	}
	if freed != top {
		lists = ParkedUnder[A](freed)
	}
	if user.Running == user.Limit-1 {
		lists = append(lists, slices.Clone(user.Parked))
	}
	return lists
}

// ParkedUnder copies the parked apps of each leaf that no queue from q down holds back.
func ParkedUnder[A comparable, Q SlotQueue[A, Q]](q Q) (lists [][]A) {
	slots := q.Slots()
	if slots.Running >= slots.Limit {
		return nil
	}
	if q.IsLeaf() {
		return [][]A{slices.Clone(slots.Parked)}
	}
	for _, child := range q.Children() {
		lists = append(lists, ParkedUnder[A](child)...)
	}
	return lists
}
