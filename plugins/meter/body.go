package meter

// Fuel is charged after the code has run. Each checkpoint charges for the most costly path from
// the one before. There is a checkpoint in every loop, and after maxUncharged of straight code.
// Charging for a whole loop at its head would cost too much, because Go compiles each function
// to one loop, and each jump to one iteration of it.
const (
	maxUncharged   = 48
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
	// uncharged is the highest cost that any branch to it has not yet been charged.
	uncharged int
	// whenSkipped is the uncharged cost of the path that skips an if. An else takes it over.
	whenSkipped int
	// chargeAt is where a loop's charge is written, once its branches are known.
	chargeAt int
}

// body rewrites functions, one at a time.
type body struct {
	*rewriter
	in     reader
	out    writer
	frames []frame

	uncharged       int
	height, highest int
	branches        int
}

func (b *body) rewrite(t signature, code []byte) []byte {
	b.in, b.out, b.frames = reader{code}, b.out[:0], append(b.frames[:0], frame{opener: opBlock, results: len(t.results)})
	b.uncharged, b.height, b.highest, b.branches = 0, 0, 0, 0

	var w writer
	locals := len(t.params) + b.copyLocals(&w)
	for len(b.frames) > 0 {
		if b.uncharged >= maxUncharged {
			b.checkpoint()
		}
		if b.instruction(b.in.byte()); len(b.out) > maxBodyBytes {
			refuse("one of its functions is over %d MiB once metered, which is the limit", maxBodyBytes>>20)
		}
	}
	b.in.end()
	if b.complexity += int64(locals+b.globals) * int64(b.branches); b.complexity > maxComplexity {
		refuse("its functions have too many variables and branches to compile in good time")
	}

	// The cost after the last checkpoint is charged on entry. The body becomes a block that
	// every return leaves, so that the stack counter is restored in one place.
	frameSize := func() { w.constant(frameWords + locals + b.highest) }
	adjust(&w, b.stackGlobal(), opI32Sub, frameSize)
	adjust(&w, b.fuelGlobal(), opI32Sub, func() { w.constant(checkpointCost + locals/4 + b.uncharged) })
	w.op(opGlobalGet, b.stackGlobal())
	w.op(opGlobalGet, b.fuelGlobal())
	w.bytes(opI32Or)
	ifNegative(&w)
	w.op(opCall, b.helper(exhausted))
	w.bytes(opEnd, opBlock)
	b.writeResultType(&w, t.results)
	w.bytes(b.out...)
	adjust(&w, b.stackGlobal(), opI32Add, frameSize)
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
	b.spend(&b.out, func() { b.out.constant(checkpointCost + b.uncharged) })
	b.uncharged = 0
	b.branches++
}

func (b *body) top() *frame { return &b.frames[len(b.frames)-1] }

// effect counts an instruction's operands, results and cost.
func (b *body) effect(pops, pushes, cost int) {
	b.height = max(b.height-pops, b.top().base) + pushes
	b.highest, b.uncharged = max(b.highest, b.height), b.uncharged+cost
}

func (b *body) open(opener byte) {
	f := frame{opener: opener}
	b.out.bytes(opener)
	if first := b.in.rest[:min(1, len(b.in.rest))]; len(first) == 1 && first[0]&0xc0 == 0x40 {
		// This is a negative number of one byte, so it is not an index.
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
		f.whenSkipped = b.uncharged
	}
	b.effect(f.params, f.params, 0)
	if f.base = b.height - f.params; opener == opLoop {
		// Two bytes hold any charge: maxUncharged and the most costly instruction.
		b.spend(&b.out, func() {
			b.out.bytes(opI32Const, 0x80, 0)
			f.chargeAt = len(b.out) - 2
		})
		f.uncharged, b.uncharged = b.uncharged, 0
	}
	b.branches++
	if b.frames = append(b.frames, f); len(b.frames) > maxNesting {
		refuse("it nests blocks more than %d deep, which is the limit", maxNesting)
	}
}

func (b *body) writeElse() {
	f := b.top()
	if f.opener != opIf {
		refuse("it has an else without an if")
	}
	b.out.bytes(opElse)
	f.opener, f.uncharged = opElse, max(f.uncharged, b.uncharged)
	b.uncharged, b.height, f.whenSkipped = f.whenSkipped, f.base+f.params, 0
}

func (b *body) close() {
	f := b.top()
	b.out.bytes(opEnd)
	if f.opener == opLoop {
		price := checkpointCost + f.uncharged
		b.out[f.chargeAt], b.out[f.chargeAt+1] = byte(price)|0x80, byte(price>>7)
	} else {
		b.uncharged = max(b.uncharged, f.uncharged, f.whenSkipped)
	}
	b.height = f.base + f.results
	b.highest, b.frames = max(b.highest, b.height), b.frames[:len(b.frames)-1]
}

// branch writes a label, and passes the uncharged cost on to its block.
func (b *body) branch(depth int) {
	f := &b.frames[len(b.frames)-1-depth]
	carried := f.results
	if f.opener == opLoop {
		carried = f.params
	}
	f.uncharged = max(f.uncharged, b.uncharged+carried)
	b.out.u32(depth)
	b.branches++
}

func (b *body) label() int { return b.in.index(len(b.frames), "label") }

// leave follows an instruction after which nothing runs.
func (b *body) leave() { b.uncharged, b.height = 0, b.top().base }
