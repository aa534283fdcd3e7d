package capacity

import (
	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// leafUsers holds a leaf's users.
type leafUsers struct {
	// users has everyone who ever used the leaf, by index in the plan.
	users map[int]*user
	// present and sharing are in YARN's order, in which it sums their float32 figures.
	present, sharing java.HashSet[*user]
	sharingWeight    float32

	// askingUsers counts those with an app that has asks pending.
	askingUsers int
	// waitingUsers counts those whose apps are all pending. The user AM limit sees
	// that count only as it stood when a user limit was last worked out.
	waitingUsers, seenWaitingUsers int
	// version rises when the user limit must be worked out again.
	version int64
}

func newLeafUsers() leafUsers { return leafUsers{users: map[int]*user{}, version: 1} }

// userLane is what a leaf knows of its users on one partition.
type userLane struct {
	// sharingUsed sums what the sharing users hold.
	sharingUsed resource.Vector
	// usageRatio sums the users' own. It is kept by float32 increments, and drifts as YARN's does.
	usageRatio float32
	// These cache the user limit for the partition's own asks, for borrowers, and for preemption.
	own, borrowed, amongAll cachedLimit
}

// user is one user in one leaf.
type user struct {
	name   string
	leaf   *queue
	weight float32
	// isPresent is false once the user's last app has left.
	isPresent bool
	// isSharing says that the user is among those between whom the leaf is divided.
	isSharing bool
	// barredAt is the leaf's version at which the user was refused for being absent. YARN caches that refusal.
	barredAt int64
	// askingApps outlives the user's presence.
	askingApps              int
	pendingApps, activeApps int
	lanes                   []holding
}

// holding is what a user has in a leaf on one partition.
type holding struct {
	used, amUsed resource.Vector
	// amLimit is the one last applied to an app of the user's.
	amLimit    resource.Vector
	usageRatio float32
}

func (u *user) appCount() int { return u.pendingApps + u.activeApps }

func (u *user) isWaiting() bool { return u.pendingApps > 0 && u.activeApps <= 0 }

// joinUser returns a user of the leaf, and adds one who is not there.
func (s *Scheduler) joinUser(q *queue, index int) *user {
	u := q.users[index]
	if u == nil {
		u = &user{name: s.sim.Plan.Users[index].Name, leaf: q, lanes: make([]holding, len(q.lanes))}
		q.users[index] = u
	}
	q.readmit(u)
	return u
}

func (q *queue) readmit(u *user) {
	if !u.isPresent {
		u.isPresent, u.weight = true, q.weightOf(u)
		q.present.Add(java.StringHash(u.name), u)
	}
}

func (q *queue) weightOf(u *user) float32 {
	if weight, ok := q.conf.UserWeights[u.name]; ok {
		return weight
	}
	return 1
}

func (q *queue) forgetUser(u *user) {
	q.present.Remove(u)
	q.sharing.Remove(u)
	q.sharingWeight = sumWeights(&q.sharing)
	u.isPresent, u.isSharing, u.pendingApps, u.activeApps = false, false, 0, 0
	clear(u.lanes)
}

func (s *Scheduler) reweighUsers(q *queue) {
	for u := range q.present.All() {
		u.weight = q.weightOf(u)
	}
	q.sharingWeight = sumWeights(&q.sharing)
	q.version++
}

func sumWeights(users *java.HashSet[*user]) (sum float32) {
	for u := range users.All() {
		sum += u.weight
	}
	return sum
}

func (q *queue) countApps(u *user, pending, active int) {
	if u.isWaiting() {
		q.waitingUsers--
	}
	u.pendingApps += pending
	u.activeApps += active
	if u.isWaiting() {
		q.waitingUsers++
	}
}

// startsAsking counts an app toward its user's being active. An ask made before
// the user has any active app is not counted, then or later.
func (s *Scheduler) startsAsking(a *app) {
	q, u := a.leaf, a.user
	if a.counted || u.isPresent && u.activeApps <= 0 {
		return
	}
	a.counted = true
	if u.askingApps++; u.askingApps == 1 {
		q.askingUsers++
		q.readmit(u)
		q.setSharing(u, true)
	}
}

// stopsAsking undoes startsAsking in the leaf where u belongs.
func (s *Scheduler) stopsAsking(a *app, u *user) {
	if !a.counted {
		return
	}
	a.counted = false
	if u.askingApps--; u.askingApps == 0 {
		u.leaf.askingUsers--
		u.leaf.setSharing(u, false)
	}
}

func (q *queue) setSharing(u *user, sharing bool) {
	q.version++
	if u.isSharing == sharing {
		return
	}
	sign := int64(-1)
	if u.isSharing = sharing; sharing {
		sign = 1
		q.sharing.Add(java.StringHash(u.name), u)
	} else {
		q.sharing.Remove(u)
	}
	q.sharingWeight = sumWeights(&q.sharing)
	for partition := range q.lanes {
		q.lanes[partition].sharingUsed.AddTimes(&u.lanes[partition].used, sign)
	}
}

// charge adds a container or a reservation to a user's holdings, or takes it off.
func (s *Scheduler) charge(u *user, c *cluster.Container, sign int64) {
	q, partition := u.leaf, c.Node.Partition
	q.readmit(u)
	own, mine := &q.lanes[partition], &u.lanes[partition]
	mine.used.AddTimes(c.Size, sign)
	if u.isSharing {
		own.sharingUsed.AddTimes(c.Size, sign)
	}
	ratio := s.calc.Ratio(&mine.used, &s.sim.Partitions[partition])
	own.usageRatio += ratio - mine.usageRatio
	mine.usageRatio = ratio
	q.version++
	s.markPathStale(q, partition)
}

func (s *Scheduler) recountUsageRatios(q *queue) {
	for partition := range q.lanes {
		var sum float32
		for u := range q.present.All() {
			mine := &u.lanes[partition]
			mine.usageRatio = s.calc.Ratio(&mine.used, &s.sim.Partitions[partition])
			sum += mine.usageRatio
		}
		q.lanes[partition].usageRatio = sum
	}
}
