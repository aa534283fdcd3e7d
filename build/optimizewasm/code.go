package main

import (
	"encoding/binary"
	"fmt"
)

const (
	opUnreachable, opBlock, opLoop, opIf, opEnd    = 0x00, 0x02, 0x03, 0x04, 0x0b
	opBr, opBrIf, opBrTable                        = 0x0c, 0x0d, 0x0e
	opCall, opCallIndirect                         = 0x10, 0x11
	opLocalGet, opLocalSet, opGlobalSet            = 0x20, 0x21, 0x24
	firstAccess, opI64Load, opI64Store, lastAccess = 0x28, 0x29, 0x37, 0x3e
	opMemorySize                                   = 0x3f
	opI32Const, opI64Const, opF32Const, opF64Const = 0x41, 0x42, 0x43, 0x44
	opI32Sub, lastNumeric, opPrefixed              = 0x6b, 0xc4, 0xfc

	// These opcodes come after the byte opPrefixed.
	memoryCopy, memoryFill = 10, 11

	noResult, typeI32 = 0x40, 0x7f
)

// cursor holds the bytes that are still to be read.
type cursor []byte

func (c *cursor) take(n int) cursor {
	taken := (*c)[:n:n]
	*c = (*c)[n:]
	return taken
}

// number reads a LEB128. The value of a negative one means nothing.
func (c *cursor) number() (value int) {
	for shift := 0; ; shift += 7 {
		b := c.take(1)[0]
		value |= int(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

func (c *cursor) sized() cursor { return c.take(c.number()) }

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}

// instruction holds an opcode and its operands.
type instruction []byte

func (i instruction) op() byte { return i[0] }

func (i instruction) operand() int {
	operands := cursor(i[1:])
	return operands.number()
}

func (i instruction) is(op byte, operand int) bool { return i.op() == op && i.operand() == operand }

func (i instruction) opens() bool { return i.op() >= opBlock && i.op() <= opIf }

func encode(op byte, operands ...int) instruction {
	i := instruction{op}
	for _, operand := range operands {
		i = binary.AppendUvarint(i, uint64(operand))
	}
	return i
}

// constant returns an i32.const that is not negative.
func constant(value int) instruction {
	i := encode(opI32Const, value)
	if last := len(i) - 1; i[last]&0x40 != 0 { // That bit would be read as the sign.
		i[last] |= 0x80
		i = append(i, 0)
	}
	return i
}

func decode(c cursor) (code []instruction) {
	for len(c) > 0 {
		start := c
		numbers := 0
		switch op := c.take(1)[0]; {
		case op >= opBlock && op <= opIf, op == opBr, op == opBrIf, op == opCall, op >= opLocalGet && op <= opGlobalSet,
			op >= opMemorySize && op <= opI64Const:
			numbers = 1
		case op == opCallIndirect, op >= firstAccess && op <= lastAccess:
			numbers = 2
		case op == opBrTable:
			numbers = c.number() + 1
		case op == opF32Const:
			c.take(4)
		case op == opF64Const:
			c.take(8)
		case op == opPrefixed:
			numbers = map[int]int{memoryCopy: 2, memoryFill: 1}[c.number()]
		case op > lastNumeric:
			panic(fmt.Sprintf("the instruction 0x%02x is not known", op))
		}
		for range numbers {
			c.number()
		}
		code = append(code, instruction(start.take(len(start)-len(c))))
	}
	return code
}
