package sim

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/policy"
)

// shareTask is the Sim's own periodic task, which calls the share plugin.
const shareTask = -2

// ledger holds the share plugin's members.
type ledger struct {
	// seats is indexed by a queue's ID, and then by partition.
	seats    [][]*seat
	members  int
	calledMs int64
}

// seat is a queue, or a user in a leaf, on one partition.
type seat struct {
	id    int
	share policy.Resources
	// users is sorted by user.
	users []*seat

	// The rest is a user's; a queue has a Book.
	user          int
	used, pending resource.Vector
	usedOverTime  integral
}

func (l *ledger) newSeat() *seat {
	l.members++
	return &seat{id: l.members - 1}
}

// find returns an empty seat for a queue of which the plugin has not heard. It makes
// none, as IDs would then depend on who asked why.
func (l *ledger) find(q *Queue, partition int) *seat {
	if q == nil || q.ID >= len(l.seats) || l.seats[q.ID] == nil {
		return &seat{}
	}
	return l.seats[q.ID][partition]
}

func (l *ledger) seatOf(q *Queue, partition int) *seat {
	for q.ID >= len(l.seats) {
		l.seats = append(l.seats, nil)
	}
	for len(l.seats[q.ID]) < len(q.Books) {
		l.seats[q.ID] = append(l.seats[q.ID], l.newSeat())
	}
	return l.seats[q.ID][partition]
}

func (leaf *seat) findUser(user int) (int, bool) {
	return slices.BinarySearchFunc(leaf.users, user, func(u *seat, user int) int { return u.user - user })
}

// postToPlugins follows each entry in the books.
func (s *Sim) postToPlugins(app *App, partition int, size *resource.Vector, e entry) {
	p := s.plugins
	if e.used != 0 || e.reserved != 0 {
		p.moves++
	}
	if p.Share == nil {
		return
	}
	leaf := p.ledger.seatOf(app.Queue, partition)
	i, found := leaf.findUser(app.Spec.User)
	if !found {
		leaf.users = slices.Insert(leaf.users, i, p.ledger.newSeat())
		leaf.users[i].user = app.Spec.User
	}
	u := leaf.users[i]
	u.usedOverTime.accrue(&u.used, s.now.timeMs, len(s.Plan.Types))
	u.used.AddTimes(size, e.used)
	u.pending.AddTimes(size, e.pending)
}

// shareTick calls the plugin if anything has changed, or if somebody waits. So a
// tick that is skipped is one that would make no call.
func (s *Sim) shareTick() (restless bool) {
	isWaiting := func(book Book) bool { return !book.Pending.IsZero() }
	if s.changedMs < s.plugins.ledger.calledMs &&
		(s.now.timeMs-s.changedMs > plugin.PatienceMs || !slices.ContainsFunc(s.Root.Books, isWaiting)) {
		return false
	}
	s.reshare()
	return true
}

func (s *Sim) reshare() {
	p, roll := s.plugins, roll{Sim: s}
	for partition := range s.Partitions {
		roll.addQueue(s.Root, partition, -1)
	}
	p.ledger.calledMs = s.now.timeMs
	cluster := *s.snapshot()
	cluster.Nodes = nil
	shares, err := p.Share.Share(&cluster, roll.members)
	if err != nil {
		s.Fail(err)
		return
	}
	changed := roll.dropped
	for i, seat := range roll.seats {
		changed = changed || !slices.Equal(seat.share, shares[i])
		seat.share = append(seat.share[:0], shares[i]...)
	}
	if changed {
		s.pluggable().Reshared()
		s.Stir()
		s.wakeTickers()
	}
}

// roll lists the members for one call, each beside its seat.
type roll struct {
	*Sim
	members []policy.Member
	seats   []*seat
	// dropped says that a user who had a share has left.
	dropped bool
}

func (r *roll) add(seat *seat, m policy.Member, used, pending *resource.Vector, overTime *integral) {
	m.ID, m.Used, m.Demand = seat.id, r.amounts(used), r.amounts(new(resource.Sum(*used, *pending)))
	m.UsedSeconds = make(policy.Resources, len(m.Used))
	for i := range m.UsedSeconds {
		m.UsedSeconds[i] = overTime.at(used, i, r.now.timeMs) / 1000
	}
	r.members, r.seats = append(r.members, m), append(r.seats, seat)
}

func (r *roll) addQueue(q *Queue, partition, parent int) {
	book, own, index := &q.Books[partition], r.plugins.ledger.seatOf(q, partition), len(r.members)
	m := policy.Member{Parent: parent, Name: q.Path, Min: r.amounts(&book.Guaranteed), Max: r.amounts(&book.Max)}
	if m.Weight, m.Priority = r.pluggable().Claim(q, partition); parent < 0 {
		m.Max = r.amounts(&r.Partitions[partition])
	}
	r.add(own, m, &book.Used, &book.Pending, &book.usedOverTime)
	for _, child := range q.children {
		r.addQueue(child, partition, index)
	}
	for _, u := range own.users {
		if u.used.IsZero() && u.pending.IsZero() {
			r.dropped, u.share = r.dropped || u.share != nil, nil
			continue
		}
		name := r.Plan.Users[u.user].Name
		r.add(u, policy.Member{
			Parent: index, Name: name, IsUser: true, Weight: r.pluggable().UserWeight(q, name),
			Min: make(policy.Resources, len(m.Min)), Max: m.Max,
		}, &u.used, &u.pending, &u.usedOverTime)
	}
}

func (s *Sim) fullness(used *resource.Vector, share policy.Resources) float64 {
	var amounts [resource.MaxTypes]float64
	held := s.setAmounts(amounts[:0], used)
	// Whoever holds nothing yet will need both of these.
	held[policy.Memory], held[policy.CPU] = max(held[policy.Memory], math.SmallestNonzeroFloat64), max(held[policy.CPU], math.SmallestNonzeroFloat64)
	return s.plugins.Share.Fullness(held, share[:min(len(share), s.plugins.cluster.Counted)])
}

// Fullness is a queue's use over the share that the plugin gave it: the lower
// goes first. Without such a plugin it is zero.
func (s *Sim) Fullness(q *Queue, partition int) float64 {
	if !s.Sharing() || q == nil {
		return 0
	}
	return s.fullness(&q.Books[partition].Used, s.plugins.ledger.find(q, partition).share)
}

// ShareOf is what the share plugin gave a queue.
func (s *Sim) ShareOf(q *Queue, partition int) resource.Vector {
	return wholeAmounts(s.plugins.ledger.find(q, partition).share)
}

// UserShare is what the share plugin gave an app's user in its leaf.
func (s *Sim) UserShare(app *App, partition int) resource.Vector {
	return wholeAmounts(s.userSeat(app, partition).share)
}

func (s *Sim) userSeat(app *App, partition int) *seat {
	leaf := s.plugins.ledger.find(app.Queue, partition)
	if i, found := leaf.findUser(app.Spec.User); found {
		return leaf.users[i]
	}
	return &seat{}
}

func wholeAmounts(share policy.Resources) (v resource.Vector) {
	for i, amount := range share {
		v[i] = int64(math.Round(amount))
	}
	return v
}

// ByUserShare returns a leaf's apps with those of the least full user first, and otherwise in their order.
func ByUserShare[A any](s *Sim, apps []A, partition int, appOf func(A) *App) []A {
	if len(apps) < 2 || len(s.plugins.ledger.find(appOf(apps[0]).Queue, partition).users) < 2 {
		return apps
	}
	type ranked struct {
		app      A
		fullness float64
	}
	line := make([]ranked, len(apps))
	for i, a := range apps {
		u := s.userSeat(appOf(a), partition)
		line[i] = ranked{a, s.fullness(&u.used, u.share)}
	}
	slices.SortStableFunc(line, func(a, b ranked) int { return cmp.Compare(a.fullness, b.fullness) })
	sorted := make([]A, len(apps))
	for i := range line {
		sorted[i] = line[i].app
	}
	return sorted
}
