package java

import (
	"math/bits"
	"slices"
)

// DefaultCapacity is that of new HashMap<>().
const DefaultCapacity = initialCapacity

// PutAllCapacity is what Java 17 gives an empty HashMap that receives n keys at once.
func PutAllCapacity(n int) int { return int(float32(n)/0.75 + 1) }

// CopyCapacity is what Java 17 gives new HashSet<>(c) for n members.
func CopyCapacity(n int) int { return max(PutAllCapacity(n), initialCapacity) }

// MapOrder returns the order in which new HashMap<>(capacity) visits distinct keys
// that were put in the order given. Unlike HashSet, it also reproduces the order of
// buckets that have become trees. Keys with evenly spaced hashes soon cause those.
func MapOrder[T any](keys []T, capacity int, hash func(T) int32) []T {
	powerOfTwo := 1 << bits.Len(uint(max(capacity, 1)-1))
	t := table{entries: make([]entry, 1, len(keys)+1), buckets: make([]bucket, powerOfTwo)}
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

// untreeifyThreshold is the length at which a tree that has been split becomes a plain list again.
const untreeifyThreshold = 6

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

// bucket is visited in the order of its chain, even if it also has a tree.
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
		b.moveRootToFront()
	} else {
		b.chain = append(b.chain, id)
		if len(b.chain) > treeifyThreshold && len(t.buckets) < minTreeifyCapacity {
			t.grow()
		} else if len(b.chain) > treeifyThreshold {
			t.treeify(b)
		}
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
			case whole.root == 0 || len(half.chain) <= untreeifyThreshold:
			case len(half.chain) == len(whole.chain):
				half.root = whole.root
			default:
				t.treeify(half)
			}
		}
	}
}

// treeify builds a new tree for a bucket.
func (t *table) treeify(b *bucket) {
	for _, id := range b.chain {
		t.insert(b, id)
	}
	b.moveRootToFront()
}

func (b *bucket) moveRootToFront() {
	copy(b.chain[1:], b.chain[:slices.Index(b.chain, b.root)])
	b.chain[0] = b.root
}

// insert adds to a red-black tree ordered by hash, and returns the entry's parent before
// rebalancing. Java may order equal hashes by chance. Here the new entry goes to the right.
func (t *table) insert(b *bucket, id int32) (parent int32) {
	e, link := t.entries, &b.root
	for *link != 0 {
		parent = *link
		if e[id].hash < e[parent].hash {
			link = &e[parent].child[0]
		} else {
			link = &e[parent].child[1]
		}
	}
	*link, e[id] = id, entry{hash: e[id].hash, parent: parent, red: true}
	for e[e[id].parent].red {
		above := e[id].parent
		top, side := e[above].parent, t.side(above)
		uncle := e[top].child[1-side]
		if e[uncle].red {
			e[above].red, e[uncle].red, e[top].red = false, false, true
			id = top
			continue
		}
		if t.side(id) != side {
			t.rotateUp(b, id)
			above = id
		}
		t.rotateUp(b, above)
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

// rotateUp moves an entry into its parent's place.
func (t *table) rotateUp(b *bucket, id int32) {
	e, side := t.entries, t.side(id)
	parent, inner := e[id].parent, e[id].child[1-side]
	top := e[parent].parent
	if top == 0 {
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
