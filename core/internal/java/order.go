package java

import "slices"

// A comparator that calls NaN a tie is not transitive, and the result of a sort
// then depends on the algorithm. These two follow Java's, for such cases only.

// SortFew orders fewer than 32 values as Arrays.sort does: it takes the opening
// run as it is, or reversed if it falls, and inserts the rest by bisection.
func SortFew[T any](values []T, compare func(a, b T) int) {
	if len(values) < 2 {
		return
	}
	falls, run := compare(values[1], values[0]) < 0, 2
	for run < len(values) && compare(values[run], values[run-1]) < 0 == falls {
		run++
	}
	if falls {
		slices.Reverse(values[:run])
	}
	for ; run < len(values); run++ {
		next, low, high := values[run], 0, run
		for low < high {
			if middle := (low + high) / 2; compare(next, values[middle]) < 0 {
				high = middle
			} else {
				low = middle + 1
			}
		}
		copy(values[low+1:], values[low:run])
		values[low] = next
	}
}

// TreeOrder lists distinct values as a TreeSet would, had they been added in turn.
func TreeOrder[T any](values []T, compare func(a, b T) int) []T {
	var root *treeNode[T]
	for _, value := range values {
		root = root.with(value, compare)
		root.red = false
	}
	return root.appendTo(make([]T, 0, len(values)))
}

// treeNode is a node of a red-black tree.
type treeNode[T any] struct {
	value    T
	red      bool
	children [2]*treeNode[T]
}

func (n *treeNode[T]) isRed() bool { return n != nil && n.red }

// with inserts a value below n, and mends two reds in a row from their grandparent.
func (n *treeNode[T]) with(value T, compare func(a, b T) int) *treeNode[T] {
	if n == nil {
		return &treeNode[T]{value: value, red: true}
	}
	near, far := 1, 0
	if compare(value, n.value) < 0 {
		near, far = 0, 1
	}
	child := n.children[near].with(value, compare)
	n.children[near] = child
	if !child.red || !child.children[0].isRed() && !child.children[1].isRed() {
		return n
	}
	if n.red = true; n.children[far].isRed() {
		child.red, n.children[far].red = false, false
		return n
	}
	if child.children[far].isRed() {
		n.children[near] = child.raise(far)
	}
	top := n.raise(near)
	top.red = false
	return top
}

// raise rotates one of n's children into its place.
func (n *treeNode[T]) raise(side int) *treeNode[T] {
	child := n.children[side]
	n.children[side], child.children[1-side] = child.children[1-side], n
	return child
}

func (n *treeNode[T]) appendTo(values []T) []T {
	if n == nil {
		return values
	}
	return n.children[1].appendTo(append(n.children[0].appendTo(values), n.value))
}
