package java

import (
	"container/heap"
	"slices"
)

// Sort is Collections.sort and Arrays.sort. It differs from any other stable sort only when
// compare is not transitive, and then matches Java's for up to 31 values.
func Sort[T any](values []T, compare func(a, b T) int) {
	if len(values) < 2 {
		return
	}
	// Java keeps the run of ordered values at the start, and reverses it if it is strictly
	// descending. It then inserts each other value by binary search.
	sorted, descending := 2, compare(values[1], values[0]) < 0
	for sorted < len(values) && (compare(values[sorted], values[sorted-1]) < 0) == descending {
		sorted++
	}
	if descending {
		slices.Reverse(values[:sorted])
	}
	for ; sorted < len(values); sorted++ {
		next := values[sorted]
		at, _ := slices.BinarySearchFunc(values[:sorted], next, func(placed, next T) int {
			if compare(next, placed) < 0 {
				return 1
			}
			return -1
		})
		copy(values[at+1:], values[at:sorted])
		values[at] = next
	}
}

// HeapSort orders values as they would leave a PriorityQueue to which they were added in the order given.
func HeapSort[T any](values []T, compare func(a, b T) int) {
	queue := &priorityQueue[T]{values: values, compare: compare}
	for range values {
		heap.Push(queue, nil)
	}
	queue.draining = true
	for range values {
		heap.Pop(queue)
	}
	slices.Reverse(values)
}

// priorityQueue is a heap over the first size of its values.
type priorityQueue[T any] struct {
	values   []T
	size     int
	compare  func(a, b T) int
	draining bool
}

// Less passes the two values to compare in the same order as Java does. That
// matters for a comparator that calls each of two values greater than the other.
func (q *priorityQueue[T]) Less(i, j int) bool {
	if q.draining {
		return q.compare(q.values[j], q.values[i]) > 0
	}
	return q.compare(q.values[i], q.values[j]) < 0
}

func (q *priorityQueue[T]) Len() int      { return q.size }
func (q *priorityQueue[T]) Swap(i, j int) { q.values[i], q.values[j] = q.values[j], q.values[i] }
func (q *priorityQueue[T]) Push(any)      { q.size++ }

func (q *priorityQueue[T]) Pop() any {
	q.size--
	return nil
}
