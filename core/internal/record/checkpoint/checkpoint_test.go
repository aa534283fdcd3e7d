package checkpoint

import "testing"

type link struct {
	value   int
	next    *link
	others  map[*link][]int
	boxed   any
	shared  *int  `checkpoint:"share"`
	dropped []int `checkpoint:"drop"`
	ended   bool
}

func (l *link) Frozen() bool { return l.ended }

func TestACopyKeepsItsShapeAndSharesNothingThatChanges(t *testing.T) {
	second, frozen := &link{value: 2}, &link{ended: true}
	first := &link{value: 1, next: second, others: map[*link][]int{second: {7}}, boxed: second, shared: new(int), dropped: []int{1}}
	second.next, second.boxed = first, frozen

	copied, _ := Copy(first, nil)
	first.others[second][0], second.value = 0, 0

	if next := copied.next; next.value != 2 || next.next != copied || copied.boxed != next || copied.others[next][0] != 7 {
		t.Errorf("the copy is %+v, then %+v", copied, next)
	}
	if copied.shared != first.shared || copied.dropped != nil || copied.next.boxed != frozen {
		t.Errorf("tags or Frozen were not honoured: %+v", copied)
	}
}

func TestTheStoreStaysBoundedAndNeverRestoresTheFuture(t *testing.T) {
	state := &link{}
	store := NewStore(state, nil)
	for state.value = 1; state.value <= 10_000; state.value++ {
		store.SaveIfDue(state, int64(state.value), 1)
	}
	if len(store.copies) > maxCopies {
		t.Errorf("%d copies", len(store.copies))
	}
	for _, timeMs := range []int{0, 1, 5000, 9999} {
		if got := store.Restore(int64(timeMs)).value; got > timeMs || got < timeMs-1000 {
			t.Errorf("at %d it restored the state of %d", timeMs, got)
		}
	}
}
