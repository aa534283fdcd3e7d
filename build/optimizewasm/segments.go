package main

import "slices"

// So that a goroutine can be resumed, Go cuts a function into segments, and enters them through one
// table that is indexed by the local pc. Every jump goes through that table too:
//
//	block                          left to unwind the stack
//	  loop
//	    block … block
//	      local.get pc; br_table
//	    end segment … end segment  a jump is: i32.const N; local.set pc; br to the loop
//	  end
//	end
const pcLocal = 0

type function struct {
	head, tail []instruction
	// segmentAt is the br_table: it gives the segment for each pc.
	segmentAt []int
	segments  []segment
}

type segment struct {
	// code has placeholders for the branches that leave it.
	code []instruction
	// resumed says that the runtime may resume a goroutine here, and jumpTarget that a jump leads here.
	resumed, jumpTarget bool
	// loopEnd is the last segment of the loop that starts here, or -1.
	loopEnd int
	jumps   []int
}

// The placeholders are not opcodes. A jump's operand is its pc.
const opJump, opUnwindIf = 0xf0, 0xf1

// split reports false for a function without the table.
func split(code []instruction, deferReturn int) (f function, ok bool) {
	table := slices.IndexFunc(code, func(i instruction) bool { return i.op() == opBrTable })
	if table < 1 || !code[table-1].is(opLocalGet, pcLocal) {
		return f, false
	}
	labels := cursor(code[table][1:])
	for range labels.number() + 1 {
		f.segmentAt = append(f.segmentAt, labels.number())
	}
	f.segments = make([]segment, slices.Max(f.segmentAt)+1)
	f.head = code[:table-1-len(f.segments)]
	hasLoop := len(f.head) > 0 && f.head[len(f.head)-1].op() == opLoop
	if hasLoop {
		f.head[len(f.head)-1] = encode(opBlock, noResult)
	}

	code = code[table+2:]
	f.segments[0].resumed = true
	for at := range f.segments {
		s, depth := &f.segments[at], 0
		for s.loopEnd = -1; depth > 0 || code[0].op() != opEnd; code = code[1:] {
			i, n := code[0], len(s.code)
			switch {
			case i.opens():
				depth++
			case i.op() == opEnd:
				depth--
			case i.is(opCall, deferReturn): // A recovered panic continues here.
				s.resumed = true
			case i.op() != opBr && i.op() != opBrIf || i.operand() < depth:
			case i.op() == opBr && hasLoop && s.code[n-2].op() == opI32Const && s.code[n-1].is(opLocalSet, pcLocal):
				pc := s.code[n-2].operand()
				s.code, s.jumps, i = s.code[:n-2], append(s.jumps, f.segmentOf(pc)), encode(opJump, pc)
			case i.op() == opBrIf:
				i = encode(opUnwindIf, i.operand()-depth-(len(f.segments)-1-at))
				if depth == 0 {
					f.segments[at+1].resumed = true
				}
			default:
				panic("a branch is neither a jump nor an unwinding")
			}
			s.code = append(s.code, i)
		}
		f.tail, code = code, code[1:]
	}
	f.findLoops()
	return f, true
}

func (f *function) segmentOf(pc int) int { return f.segmentAt[min(pc, len(f.segmentAt)-1)] }

// findLoops makes a loop of each backward jump, and extends them until they nest.
func (f *function) findLoops() {
	for from, s := range f.segments {
		for _, to := range s.jumps {
			f.segments[to].jumpTarget = true
			if to <= from {
				f.segments[to].loopEnd = from
			}
		}
	}
	for first := range slices.Backward(f.segments) {
		outer := &f.segments[first]
		for inner := first + 1; inner <= outer.loopEnd; inner++ {
			outer.loopEnd = max(outer.loopEnd, f.segments[inner].loopEnd)
		}
	}
	// Only the top of a loop can be jumped to from outside. The rest is entered as if resumed.
	for from, s := range f.segments {
		for _, to := range s.jumps {
			if f.entryOf(from, to) != to {
				f.segments[to].resumed = true
			}
		}
	}
}

// entryOf returns the top of the outermost loop that a jump enters, or else its target.
func (f *function) entryOf(from, to int) int {
	for top := from + 1; top < to; top++ {
		if f.segments[top].loopEnd >= to {
			return top
		}
	}
	return to
}
