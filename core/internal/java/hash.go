// Package java reproduces the few behaviours of the Java runtime that decide
// what the real schedulers do: the order of hash tables, and the rules for
// comparing and narrowing floating-point numbers.
package java

import (
	"iter"
	"slices"
	"unicode/utf16"
)

// StringHash is String.hashCode.
func StringHash(s string) int32 {
	var h int32
	for _, unit := range utf16.Encode([]rune(s)) {
		h = 31*h + int32(unit)
	}
	return h
}

// These are HashMap's constants.
const (
	initialCapacity = 16
	// A bucket with more keys than treeifyThreshold becomes a tree. If the table
	// has fewer buckets than minTreeifyCapacity, the table doubles instead.
	treeifyThreshold   = 8
	minTreeifyCapacity = 64
)

// HashSet keeps its members in the order in which a HashMap with the same history
// would visit its keys: by bucket, then by arrival. The zero HashSet is a new HashMap.
//
// A large table turns an overfull bucket into a tree, which reorders that bucket.
// This is not reproduced: it takes nine keys in one of 64 or more buckets.
type HashSet[T comparable] struct {
	buckets uint32
	members []member[T]
}

type member[T comparable] struct {
	spread uint32
	value  T
}

// Add inserts a value that is not yet a member, given its hashCode.
func (s *HashSet[T]) Add(hash int32, value T) {
	s.buckets = max(s.buckets, initialCapacity)
	added := member[T]{uint32(hash) ^ uint32(hash)>>16, value}
	first, _ := slices.BinarySearchFunc(s.members, added, s.byBucket)
	end := first
	for end < len(s.members) && s.byBucket(s.members[end], added) == 0 {
		end++
	}
	s.members = slices.Insert(s.members, end, added)
	if end-first >= treeifyThreshold && s.buckets < minTreeifyCapacity {
		s.grow()
	}
	if len(s.members) > int(s.buckets/4*3) {
		s.grow()
	}
}

func (s *HashSet[T]) byBucket(a, b member[T]) int {
	return int(a.spread&(s.buckets-1)) - int(b.spread&(s.buckets-1))
}

func (s *HashSet[T]) grow() {
	s.buckets *= 2
	slices.SortStableFunc(s.members, s.byBucket)
}

// Remove deletes a value, if it is a member. The table never shrinks.
func (s *HashSet[T]) Remove(value T) {
	for i := range s.members {
		if s.members[i].value == value {
			s.members = slices.Delete(s.members, i, i+1)
			return
		}
	}
}

// Len counts the members.
func (s *HashSet[T]) Len() int { return len(s.members) }

// All visits the members in Java's order. The set must not change meanwhile.
func (s *HashSet[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range s.members {
			if !yield(s.members[i].value) {
				return
			}
		}
	}
}

// SortByHash puts values, given in order of arrival, into the order of a HashMap
// that has held at most peak keys. It is cheaper than a HashSet where the order
// is seldom needed.
func SortByHash[T any](values []T, peak int, hash func(T) int32) {
	buckets := uint32(initialCapacity)
	for peak > int(buckets/4*3) {
		buckets *= 2
	}
	bucket := func(value T) int {
		h := uint32(hash(value))
		return int((h ^ h>>16) & (buckets - 1))
	}
	slices.SortStableFunc(values, func(a, b T) int { return bucket(a) - bucket(b) })
}
