package yarn

import (
	"container/heap"
	"iter"
)

// OldestFirst merges lists of waiting apps by the time at their heads. Ties fall
// as they do in the binary heap that both schedulers use for this, in which a
// spent list stays, and sinks. An app that heads two lists in a row comes once.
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
