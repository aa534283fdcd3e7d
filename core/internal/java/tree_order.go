package java

// TreeOrder lists distinct values as a TreeSet would if they were added in the order
// given. It differs from a sort only when compare is not transitive, such as one that calls NaN a tie.
func TreeOrder[T any](values []T, compare func(a, b T) int) []T {
	var root *treeNode[T]
	for _, value := range values {
		root = root.insert(value, compare)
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

// insert adds a value below n, and returns the new root of the subtree. It rebalances
// when a red child of n has a red child.
func (n *treeNode[T]) insert(value T, compare func(a, b T) int) *treeNode[T] {
	if n == nil {
		return &treeNode[T]{value: value, red: true}
	}
	near, far := 1, 0
	if compare(value, n.value) < 0 {
		near, far = 0, 1
	}
	child := n.children[near].insert(value, compare)
	n.children[near] = child
	if !child.red || !child.children[0].isRed() && !child.children[1].isRed() {
		return n
	}
	n.red = true
	if n.children[far].isRed() {
		child.red, n.children[far].red = false, false
		return n
	}
	if child.children[far].isRed() {
		n.children[near] = child.rotateUp(far)
	}
	top := n.rotateUp(near)
	top.red = false
	return top
}

// rotateUp moves one of n's children into n's place, and returns that child.
func (n *treeNode[T]) rotateUp(side int) *treeNode[T] {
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
