package meter

// The meter adds these to a module: two imports after its own, two globals, and
// some types and functions at the end.
const ownImports = 2

const (
	plainType = iota
	takesType
	passesType
)

var ownTypes = []signature{plainType: {}, takesType: {params: []byte{i32}}, passesType: {[]byte{i32}, []byte{i32}}}

// The helpers. All but the first pass their argument through.
const (
	// exhausted is called when the fuel or the stack is below zero.
	exhausted = iota
	// chargeBytes and chargeEntries take the size of a bulk instruction.
	chargeBytes
	chargeEntries
	// checkMemory and checkTable take the result of a growth.
	checkMemory
	checkTable
)

var helperTypes = []int{plainType, passesType, passesType, passesType, passesType}

// The arguments of stop.
const stopStack, stopMemory, stopTable = 1, 2, 3

// stackWords bounds the stack, in words of 8 bytes. A worker in Chromium has about 120,000.
const stackWords = 48_000

func (m *rewriter) refuel() int      { return len(m.Imports) }
func (m *rewriter) stop() int        { return len(m.Imports) + 1 }
func (m *rewriter) helper(i int) int { return len(m.functions) + ownImports + i }
func (m *rewriter) fuelGlobal() int  { return m.globals }
func (m *rewriter) stackGlobal() int { return m.globals + 1 }

// adjust writes: global = global op amount, where amount writes its own code.
func adjust(w *writer, global int, op byte, amount func()) {
	w.op(opGlobalGet, global)
	amount()
	w.bytes(op)
	w.op(opGlobalSet, global)
}

// ifNegative writes the start of an if that tests the top of the stack.
func ifNegative(w *writer) { w.bytes(opI32Const, 0, opI32LtS, opIf, noResult) }

// spend writes a charge, and a call for more fuel if the counter falls below zero.
func (m *rewriter) spend(w *writer, amount func()) {
	adjust(w, m.fuelGlobal(), opI32Sub, amount)
	w.op(opGlobalGet, m.fuelGlobal())
	ifNegative(w)
	w.op(opCall, m.refuel())
	w.bytes(opEnd)
}

func (m *rewriter) stopIfNegative(w *writer, cause int) {
	ifNegative(w)
	w.constant(cause)
	w.op(opCall, m.stop())
	w.bytes(opEnd)
}

func (m *rewriter) helpers() []writer {
	bodies := make([]writer, len(helperTypes))
	for i := range bodies {
		w := &bodies[i]
		w.u32(0) // no locals
		switch i {
		case exhausted:
			w.op(opGlobalGet, m.stackGlobal())
			m.stopIfNegative(w, stopStack)
			w.op(opCall, m.refuel())
		case chargeBytes:
			// Four bytes cost one unit. The charge is below 2³⁰, so it cannot wrap the counter.
			m.spend(w, func() { w.bytes(opLocalGet, 0, opI32Const, 2, opI32ShrU) })
		case chargeEntries:
			// The instruction fails at once for more entries than a table can have, so the high bits can be dropped.
			m.spend(w, func() {
				w.op(opLocalGet, 0)
				w.constant(1<<20 - 1)
				w.bytes(opI32And)
				w.constant(entryCost)
				w.bytes(opI32Mul)
			})
		case checkMemory:
			w.op(opLocalGet, 0)
			m.stopIfNegative(w, stopMemory)
		case checkTable:
			w.op(opLocalGet, 0)
			m.stopIfNegative(w, stopTable)
		}
		if i != exhausted {
			w.op(opLocalGet, 0)
		}
		w.bytes(opEnd)
	}
	return bodies
}
