package meter

const (
	opUnreachable, opNop                           = 0x00, 0x01
	opBlock, opLoop, opIf, opElse, opEnd           = 0x02, 0x03, 0x04, 0x05, 0x0b
	opBr, opBrIf, opBrTable, opReturn              = 0x0c, 0x0d, 0x0e, 0x0f
	opCall, opCallIndirect                         = 0x10, 0x11
	opDrop, opSelect, opSelectTyped                = 0x1a, 0x1b, 0x1c
	opLocalGet, opLocalSet, opLocalTee             = 0x20, 0x21, 0x22
	opGlobalGet, opGlobalSet                       = 0x23, 0x24
	opTableGet, opTableSet                         = 0x25, 0x26
	firstLoad, firstStore, lastStore               = 0x28, 0x36, 0x3e
	opMemorySize, opMemoryGrow                     = 0x3f, 0x40
	opI32Const, opI64Const, opF32Const, opF64Const = 0x41, 0x42, 0x43, 0x44
	firstNumeric, lastNumeric                      = 0x45, 0xc4
	opI32LtS, opI32Add, opI32Sub, opI32Mul         = 0x48, 0x6a, 0x6b, 0x6c
	opI32And, opI32Or, opI32ShrU                   = 0x71, 0x72, 0x76
	opRefNull, opRefIsNull, opRefFunc              = 0xd0, 0xd1, 0xd2
	opPrefixed                                     = 0xfc
)

// The instructions that follow opPrefixed, after eight conversions.
const (
	memoryInit = iota + 8
	dataDrop
	memoryCopy
	memoryFill
	tableInit
	elemDrop
	tableCopy
	tableGrow
	tableSize
	tableFill
)

// Costs in fuel, where most instructions cost 1.
const (
	accessCost, callCost, divisionCost = 3, 6, 16
	// bulkCost is that of an instruction that an engine hands to its runtime.
	bulkCost, entryCost, growthCost = 60, 200, 20_000
)

func (b *body) instruction(code byte) {
	switch code {
	case opBlock, opLoop, opIf:
		b.open(code)
	case opElse:
		b.writeElse()
	case opEnd:
		b.close()
	case opReturn:
		b.out.bytes(opBr)
		b.branch(len(b.frames) - 1)
		b.leave()
	case opPrefixed:
		b.prefixed(b.in.u32())
	default:
		b.out.bytes(code)
		b.operands(code)
	}
}

// operands follows an opcode that has been written. Indexes are written afresh, so
// that no engine can decode them differently from the meter.
func (b *body) operands(code byte) {
	in, out := &b.in, &b.out
	switch code {
	case opUnreachable:
		b.leave()
	case opNop:
	case opBr:
		b.effect(0, 0, 1)
		b.branch(b.label())
		b.leave()
	case opBrIf:
		b.effect(1, 0, 1)
		b.branch(b.label())
	case opBrTable:
		b.effect(1, 0, callCost)
		labels := in.count(maxLabels, "labels in one table")
		out.u32(labels)
		for range labels + 1 {
			b.branch(b.label())
		}
		b.leave()
	case opCall:
		function := in.index(len(b.functions), "function")
		out.u32(b.moved(function))
		b.call(b.functions[function], 0)
	case opCallIndirect:
		t := in.index(b.originalTypes, "type")
		out.u32(t)
		b.copyTable()
		b.call(t, 1)
	case opDrop:
		b.effect(1, 0, 0)
	case opSelectTyped:
		if in.u32() != 1 {
			refuse("it has a select without exactly one type")
		}
		out.bytes(1, in.valueType())
		b.effect(3, 1, 1)
	case opSelect:
		b.effect(3, 1, 1)
	case opLocalGet, opLocalSet, opLocalTee:
		out.u32(in.u32())
		b.effect(oneIf(code != opLocalGet), oneIf(code != opLocalSet), 1)
	case opGlobalGet, opGlobalSet:
		out.u32(in.index(b.globals, "global"))
		b.effect(oneIf(code == opGlobalSet), oneIf(code == opGlobalGet), 1)
	case opTableGet, opTableSet:
		b.copyTable()
		b.effect(1+oneIf(code == opTableSet), oneIf(code == opTableGet), entryCost)
	case opMemorySize:
		b.copyMemory()
		b.effect(0, 1, 1)
	case opMemoryGrow:
		b.copyMemory()
		b.grown(1, checkMemory)
	case opI32Const, opI64Const, opF32Const, opF64Const:
		out.bytes(in.literal(code)...)
		b.effect(0, 1, 1)
	case opRefNull:
		out.bytes(in.valueType())
		b.effect(0, 1, 1)
	case opRefIsNull:
		b.effect(1, 1, 1)
	case opRefFunc:
		out.u32(b.function(in))
		b.effect(0, 1, bulkCost)
	default:
		b.plain(code)
	}
}

// plain follows a load, a store or a numeric opcode.
func (b *body) plain(code byte) {
	within := func(first, last byte) bool { return code >= first && code <= last }
	switch {
	case within(firstLoad, lastStore):
		// A larger alignment would say that a memory's index follows.
		b.out.u32(b.in.index(4, "the alignment"))
		b.out.u32(b.in.u32())
		b.effect(1+oneIf(code >= firstStore), oneIf(code < firstStore), accessCost)
	case within(firstNumeric, lastNumeric):
		isBinary := within(0x46, 0x4f) || within(0x51, 0x66) || within(0x6a, 0x78) || within(0x7c, 0x8a) || within(0x92, 0x98) || within(0xa0, 0xa6)
		isDivisionOrRoot := within(0x6d, 0x70) || within(0x7f, 0x82) || code == 0x91 || code == 0x95 || code == 0x9f || code == 0xa3
		b.effect(1+oneIf(isBinary), 1, 1+(divisionCost-1)*oneIf(isDivisionOrRoot))
	default:
		unsupported("the instruction", int(code))
	}
}

func (b *body) prefixed(code int) {
	switch code {
	case memoryInit, memoryCopy, memoryFill:
		b.out.op(opCall, b.helper(chargeBytes))
	case tableInit, tableCopy, tableFill, tableGrow:
		b.out.op(opCall, b.helper(chargeEntries))
	}
	b.out.op(opPrefixed, code)
	switch code {
	case memoryInit:
		b.out.u32(b.in.u32())
		b.copyMemory()
	case memoryCopy:
		b.copyMemory()
		b.copyMemory()
	case memoryFill:
		b.copyMemory()
	case tableInit:
		b.out.u32(b.in.u32())
		b.copyTable()
	case tableCopy:
		b.copyTable()
		b.copyTable()
	case tableFill:
		b.copyTable()
	default:
		b.prefixedWithoutSize(code)
		return
	}
	b.effect(3, 0, bulkCost+entryCost*oneIf(code >= tableInit))
}

func (b *body) prefixedWithoutSize(code int) {
	switch {
	case code < memoryInit:
		b.effect(1, 1, 2)
	case code == dataDrop || code == elemDrop:
		b.out.u32(b.in.u32())
		b.effect(0, 0, bulkCost)
	case code == tableGrow:
		b.copyTable()
		b.grown(2, checkTable)
	case code == tableSize:
		b.copyTable()
		b.effect(0, 1, 1)
	default:
		unsupported("the instruction", opPrefixed<<8|code)
	}
}

func (b *body) call(typeIndex, extraOperands int) {
	t := &b.types[typeIndex]
	b.effect(len(t.params)+extraOperands, len(t.results), callCost+len(t.params)+len(t.results))
	b.branches++
}

// grown ends the run where a growth fails, so that the cause is known.
func (b *body) grown(operands, check int) {
	b.out.op(opCall, b.helper(check))
	b.effect(operands, 1, growthCost)
	b.checkpoint()
}

func (b *body) copyMemory() { b.out.u32(b.in.index(1, "memory")) }
func (b *body) copyTable()  { b.out.u32(b.in.index(b.tables, "table")) }

// literal returns the operand of one of the four constant instructions.
func (r *reader) literal(code byte) []byte {
	switch code {
	case opI32Const:
		return r.leb(32)
	case opI64Const:
		return r.leb(64)
	case opF32Const:
		return r.take(4)
	}
	return r.take(8)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
