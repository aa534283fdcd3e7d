package yarn

import (
	"container/heap"
	"iter"
)

// OldestFirst merges lists of waiting apps by the start time of each list's first app, as MultiListStartTimeIterator
// does for both schedulers' limits on running apps. Ties are decided as in its binary heap, which keeps a list even
// when it is empty. An app that comes first in two lists in a row is returned once.
func OldestFirst[T comparable](lists [][]T, startMs func(T) int64) iter.Seq[T] {
	return func(yield func(T) bool) {
		heads := &listHeap[T]{startMs: startMs}
		for _, list := range lists {
			heap.Push(heads, list)
		}
		var last T
		for heads.Len() > 0 && len(heads.lists[0]) > 0 {
			next := heads.lists[0]
			heap.Pop(heads)
			heap.Push(heads, next[1:])
			if next[0] != last && !yield(next[0]) {
				return
			}
			last = next[0]
		}
	}
}

type listHeap[T any] struct {
	lists   [][]T
	startMs func(T) int64
}

func (h *listHeap[T]) Len() int      { return len(h.lists) }
func (h *listHeap[T]) Swap(i, j int) { h.lists[i], h.lists[j] = h.lists[j], h.lists[i] }

func (h *listHeap[T]) Less(i, j int) bool {
	a, b := h.lists[i], h.lists[j]
	return len(a) > 0 && (len(b) == 0 || h.startMs(a[0]) < h.startMs(b[0]))
}

func (h *listHeap[T]) Push(list any) {
	if list, ok := list.([]T); ok {
		h.lists = append(h.lists, list)
	}
}

func (h *listHeap[T]) Pop() any {
	h.lists = h.lists[:len(h.lists)-1]
	return nil
}
