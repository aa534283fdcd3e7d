package java

import (
	"math/bits"
	"slices"
)

// DefaultCapacity is that of new HashMap<>().
const DefaultCapacity = firstBuckets

// PutAllCapacity is what Java 17 gives an empty HashMap that receives n keys at once.
func PutAllCapacity(n int) int { return int(float32(n)/0.75 + 1) }

// CopyCapacity is what Java 17 gives new HashSet<>(c) for n members.
func CopyCapacity(n int) int { return max(PutAllCapacity(n), firstBuckets) }

// MapOrder returns the order in which new HashMap<>(capacity) visits distinct keys
// that were put in the order given. Unlike HashSet it follows overfull buckets into
// their trees, which keys with evenly spaced hashes soon reach.
func MapOrder[T any](keys []T, capacity int, hash func(T) int32) []T {
	t := table{entries: make([]entry, 1, len(keys)+1), buckets: make([]bucket, 1<<bits.Len(uint(max(capacity, 1)-1)))}
	for _, key := range keys {
		h := hash(key)
		t.put(h ^ int32(uint32(h)>>16))
	}
	ordered := make([]T, 0, len(keys))
	for _, b := range t.buckets {
		for _, id := range b.chain {
			ordered = append(ordered, keys[id-1])
		}
	}
	return ordered
}

// shortBucket is the length at which a tree that has been split is a plain chain again.
const shortBucket = 6

// table numbers its entries from 1. Entry 0 is the black leaf of every tree.
type table struct {
	entries []entry
	buckets []bucket
}

type entry struct {
	hash, parent int32
	child        [2]int32
	red          bool
}

// bucket is visited along its chain, also when it has a tree.
type bucket struct {
	chain []int32
	root  int32
}

func (t *table) put(hash int32) {
	id := int32(len(t.entries))
	t.entries = append(t.entries, entry{hash: hash})
	b := &t.buckets[int(hash)&(len(t.buckets)-1)]
	if b.root != 0 {
		parent := t.insert(b, id)
		b.chain = slices.Insert(b.chain, slices.Index(b.chain, parent)+1, id)
		b.leadWithRoot()
	} else if b.chain = append(b.chain, id); len(b.chain) > longBucket && len(t.buckets) < treeBuckets {
		t.grow()
	} else if len(b.chain) > longBucket {
		t.plant(b)
	}
	if int(id) > len(t.buckets)*3/4 {
		t.grow()
	}
}

func (t *table) grow() {
	old := t.buckets
	t.buckets = make([]bucket, 2*len(old))
	for i, whole := range old {
		for _, id := range whole.chain {
			half := &t.buckets[int(t.entries[id].hash)&(len(t.buckets)-1)]
			half.chain = append(half.chain, id)
		}
		for _, half := range []*bucket{&t.buckets[i], &t.buckets[i+len(old)]} {
			switch {
			case whole.root == 0 || len(half.chain) <= shortBucket:
			case len(half.chain) == len(whole.chain):
				half.root = whole.root
			default:
				t.plant(half)
			}
		}
	}
}

// plant builds a bucket's tree afresh.
func (t *table) plant(b *bucket) {
	for _, id := range b.chain {
		t.insert(b, id)
	}
	b.leadWithRoot()
}

func (b *bucket) leadWithRoot() {
	copy(b.chain[1:], b.chain[:slices.Index(b.chain, b.root)])
	b.chain[0] = b.root
}

// insert adds to a red-black tree ordered by hash, and returns the entry under
// which it found room. Java may settle equal hashes by chance; here they go right.
func (t *table) insert(b *bucket, id int32) (parent int32) {
	e, link := t.entries, &b.root
	for *link != 0 {
		if parent = *link; e[id].hash < e[parent].hash {
			link = &e[parent].child[0]
		} else {
			link = &e[parent].child[1]
		}
	}
	*link, e[id] = id, entry{hash: e[id].hash, parent: parent, red: true}
	for e[e[id].parent].red {
		above := e[id].parent
		top, side := e[above].parent, t.side(above)
		if uncle := e[top].child[1-side]; e[uncle].red {
			e[above].red, e[uncle].red, e[top].red, id = false, false, true, top
			continue
		}
		if t.side(id) != side {
			t.lift(b, id)
			above = id
		}
		t.lift(b, above)
		e[above].red, e[top].red = false, true
		break
	}
	e[b.root].red = false
	return parent
}

func (t *table) side(id int32) int {
	if t.entries[t.entries[id].parent].child[0] == id {
		return 0
	}
	return 1
}

// lift rotates an entry into its parent's place.
func (t *table) lift(b *bucket, id int32) {
	e, side := t.entries, t.side(id)
	parent, inner := e[id].parent, e[id].child[1-side]
	if top := e[parent].parent; top == 0 {
		b.root = id
	} else {
		e[top].child[t.side(parent)] = id
	}
	e[id].parent, e[id].child[1-side] = e[parent].parent, parent
	e[parent].parent, e[parent].child[side] = id, inner
	if inner != 0 {
		e[inner].parent = parent
	}
}
