package main

import "slices"

// blockWriter writes a function's segments as blocks and loops, so that a jump is one branch.
// The local pc is zero, except on the way to a segment that is being resumed.
type blockWriter struct {
	*function
	out []byte
	// open holds the labels in force, outermost first.
	open []label
}

// label is a loop that starts at a segment, or a block that ends before it.
type label struct {
	segment int
	loop    bool
}

func (f *function) appendTo(out []byte) []byte {
	n := blockWriter{function: f, out: out}
	n.write(f.head...)
	n.region(0, len(f.segments)-1, false)
	n.write(f.tail...)
	return n.out
}

func (n *blockWriter) write(code ...instruction) {
	for _, i := range code {
		n.out = append(n.out, i...)
	}
}

func (n *blockWriter) push(op byte, l label) {
	n.write(encode(op, noResult))
	n.open = append(n.open, l)
}

func (n *blockWriter) pop() {
	n.write(encode(opEnd))
	n.open = n.open[:len(n.open)-1]
}

func (n *blockWriter) depthOf(l label) int {
	for i, open := range slices.Backward(n.open) {
		if open == l {
			return len(n.open) - 1 - i
		}
	}
	panic("a jump's target is out of reach")
}

// part is one segment, or a whole loop.
type part struct {
	first, last  int
	loop, target bool
}

// region writes the whole function, or the inside of the loop that starts at first.
func (n *blockWriter) region(first, last int, inLoop bool) {
	var parts []part
	for at := first; at <= last; at = parts[len(parts)-1].last + 1 {
		p := part{first: at, last: at}
		if end := n.segments[at].loopEnd; end >= 0 && (at > first || !inLoop) {
			p.last, p.loop = end, true
		}
		p.target = at > first && slices.ContainsFunc(n.segments[at:p.last+1], func(s segment) bool { return s.resumed || s.jumpTarget })
		parts = append(parts, p)
	}
	for _, p := range slices.Backward(parts) {
		if p.target {
			n.push(opBlock, label{segment: p.first})
		}
	}
	n.dispatch(parts)
	for _, p := range parts {
		if p.target {
			n.pop()
		}
		if p.loop {
			n.push(opLoop, label{p.first, true})
			n.region(p.first, p.last, true)
			n.pop()
		} else {
			n.segment(p.first)
		}
	}
}

// dispatch sends a pc that is not zero to the part that holds it.
func (n *blockWriter) dispatch(parts []part) {
	// The first part follows the if. A pc at which nothing resumes traps.
	const trap, fallThrough = 0, 1
	var depths []int
	firstPC, needed := slices.Index(n.segmentAt, parts[0].first), false
	for _, at := range n.segmentAt[firstPC:] {
		for len(parts) > 0 && at > parts[0].last {
			parts = parts[1:]
		}
		switch {
		case len(parts) == 0:
		case !n.segments[at].resumed:
			depths = append(depths, trap)
		case parts[0].target:
			depths, needed = append(depths, 2+n.depthOf(label{segment: parts[0].first})), true
		default:
			depths = append(depths, fallThrough)
		}
	}
	if needed {
		pc := encode(opLocalGet, pcLocal)
		n.write(pc, encode(opIf, noResult), encode(opBlock, noResult), pc, constant(firstPC), encode(opI32Sub))
		n.write(encode(opBrTable, append([]int{len(depths) - 1}, depths...)...), encode(opEnd), encode(opUnreachable), encode(opEnd))
	}
}

func (n *blockWriter) segment(at int) {
	if n.segments[at].resumed {
		n.write(constant(0), encode(opLocalSet, pcLocal))
	}
	depth := 0
	for _, i := range n.segments[at].code {
		switch {
		case i.opens():
			depth++
		case i.op() == opEnd:
			depth--
		case i.op() == opUnwindIf:
			i = encode(opBrIf, depth+len(n.open)+i.operand())
		case i.op() == opJump:
			to := n.segmentOf(i.operand())
			gate := n.entryOf(at, to)
			if gate != to {
				n.write(constant(i.operand()), encode(opLocalSet, pcLocal))
			}
			i = encode(opBr, depth+n.depthOf(label{gate, to <= at}))
		}
		n.write(i)
	}
}
