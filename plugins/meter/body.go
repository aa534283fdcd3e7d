package meter

// A body is charged after the fact. Each checkpoint pays for the dearest path from
// the one before, and there is one in every loop and after every maxUnpaid of
// straight code. Paying for a whole loop at its head would not do: Go compiles
// each function to one loop, and each jump to a turn of it.
const (
	maxUnpaid      = 48
	checkpointCost = 4
	// frameWords is what a call takes of the stack, besides its locals and operands.
	frameWords = 8
)

// frame is a block that is open.
type frame struct {
	opener          byte
	params, results int
	// base is the height of the operand stack below it.
	base int
	// unpaid is the most that is owed by any branch to it.
	unpaid int
	// skipping is what is owed on the way round an if, until that has its else.
	skipping int
	// price is where a loop's charge is written, once its branches are known.
	price int
}

// body rewrites functions, one at a time.
type body struct {
	*rewriter
	in     reader
	out    writer
	frames []frame

	unpaid          int
	height, highest int
	branches        int
}

func (b *body) rewrite(t signature, code []byte) []byte {
	b.in, b.out, b.frames = reader{code}, b.out[:0], append(b.frames[:0], frame{opener: opBlock, results: len(t.results)})
	b.unpaid, b.height, b.highest, b.branches = 0, 0, 0, 0

	var w writer
	locals := len(t.params) + b.copyLocals(&w)
	for len(b.frames) > 0 {
		if b.unpaid >= maxUnpaid {
			b.checkpoint()
		}
		if b.instruction(b.in.byte()); len(b.out) > maxBodyBytes {
			refuse("one of its functions is over %d MiB once metered, which is the limit", maxBodyBytes>>20)
		}
	}
	b.in.end()
	if b.tangle += int64(locals+b.globals) * int64(b.branches); b.tangle > maxTangle {
		refuse("its functions have too many variables and branches to compile in good time")
	}

	// The entry pays for the way out. The body becomes a block, which every return
	// leaves, so that the stack is given back in one place.
	weigh := func() { w.constant(frameWords + locals + b.highest) }
	adjust(&w, b.stackGlobal(), opI32Sub, weigh)
	adjust(&w, b.fuelGlobal(), opI32Sub, func() { w.constant(checkpointCost + locals/4 + b.unpaid) })
	w.op(opGlobalGet, b.stackGlobal())
	w.op(opGlobalGet, b.fuelGlobal())
	w.bytes(opI32Or)
	ifNegative(&w)
	w.op(opCall, b.helper(exhausted))
	w.bytes(opEnd, opBlock)
	b.writeResultType(&w, t.results)
	w.bytes(b.out...)
	adjust(&w, b.stackGlobal(), opI32Add, weigh)
	w.bytes(opEnd)
	return w
}

func (b *body) copyLocals(w *writer) (locals int) {
	groups := b.in.count(maxLocals, "locals in one function")
	w.u32(groups)
	for range groups {
		count := b.in.u32()
		if locals += count; locals > maxLocals {
			refuse("it has %d locals in one function, and the limit is %d", locals, maxLocals)
		}
		w.u32(count)
		w.bytes(b.in.valueType())
	}
	return locals
}

func (b *body) writeResultType(w *writer, results []byte) {
	switch len(results) {
	case 0:
		w.bytes(noResult)
	case 1:
		w.bytes(results[0])
	default:
		index, known := b.resultTypes[string(results)]
		if !known {
			index, b.types = len(b.types), append(b.types, signature{results: results})
			b.resultTypes[string(results)] = index
		}
		w.signed(index)
	}
}

func (b *body) checkpoint() {
	b.spend(&b.out, func() { b.out.constant(checkpointCost + b.unpaid) })
	b.unpaid = 0
	b.branches++
}

func (b *body) top() *frame { return &b.frames[len(b.frames)-1] }

// effect counts an instruction's operands, results and cost.
func (b *body) effect(pops, pushes, cost int) {
	b.height = max(b.height-pops, b.top().base) + pushes
	b.highest, b.unpaid = max(b.highest, b.height), b.unpaid+cost
}

func (b *body) open(opener byte) {
	f := frame{opener: opener}
	b.out.bytes(opener)
	if first := b.in.rest[:min(1, len(b.in.rest))]; len(first) == 1 && first[0]&0xc0 == 0x40 {
		// A negative number of one byte, which is no index.
		if first[0] == noResult {
			b.out.bytes(b.in.byte())
		} else {
			b.out.bytes(b.in.valueType())
			f.results = 1
		}
	} else {
		index := b.in.index(b.originalTypes, "type")
		b.out.signed(index)
		f.params, f.results = len(b.types[index].params), len(b.types[index].results)
	}
	if opener == opIf {
		b.effect(1, 0, 1)
		f.skipping = b.unpaid
	}
	b.effect(f.params, f.params, 0)
	if f.base = b.height - f.params; opener == opLoop {
		// Two bytes hold any charge: maxUnpaid and the dearest instruction.
		b.spend(&b.out, func() {
			b.out.bytes(opI32Const, 0x80, 0)
			f.price = len(b.out) - 2
		})
		f.unpaid, b.unpaid = b.unpaid, 0
	}
	b.branches++
	if b.frames = append(b.frames, f); len(b.frames) > maxNesting {
		refuse("it nests blocks more than %d deep, which is the limit", maxNesting)
	}
}

func (b *body) otherwise() {
	f := b.top()
	if f.opener != opIf {
		refuse("it has an else without an if")
	}
	b.out.bytes(opElse)
	f.opener, f.unpaid = opElse, max(f.unpaid, b.unpaid)
	b.unpaid, b.height, f.skipping = f.skipping, f.base+f.params, 0
}

func (b *body) close() {
	f := b.top()
	b.out.bytes(opEnd)
	if f.opener == opLoop {
		price := checkpointCost + f.unpaid
		b.out[f.price], b.out[f.price+1] = byte(price)|0x80, byte(price>>7)
	} else {
		b.unpaid = max(b.unpaid, f.unpaid, f.skipping)
	}
	b.height = f.base + f.results
	b.highest, b.frames = max(b.highest, b.height), b.frames[:len(b.frames)-1]
}

// branch writes a label, and passes what is owed on to its block.
func (b *body) branch(depth int) {
	f := &b.frames[len(b.frames)-1-depth]
	carried := f.results
	if f.opener == opLoop {
		carried = f.params
	}
	f.unpaid = max(f.unpaid, b.unpaid+carried)
	b.out.u32(depth)
	b.branches++
}

func (b *body) label() int { return b.in.index(len(b.frames), "label") }

// leave follows an instruction after which nothing runs.
func (b *body) leave() { b.unpaid, b.height = 0, b.top().base }
