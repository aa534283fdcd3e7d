package meter

import (
	"encoding/binary"
	"fmt"
)

// refusal is the panic with which the rewriter gives up. Rewrite turns it into an error.
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

type reader struct{ rest []byte }

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		refuse("it is cut short")
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

// leb returns the bytes of a LEB128 number of at most that many bits.
func (r *reader) leb(bits int) []byte {
	for i, b := range r.rest[:min(len(r.rest), (bits+6)/7)] {
		if b < 0x80 {
			return r.take(i + 1)
		}
	}
	r.take((bits + 6) / 7)
	refuse("it holds a malformed number")
	return nil
}

func (r *reader) u32() int {
	v, _ := binary.Uvarint(r.leb(32))
	if v >= 1<<32 {
		refuse("it holds a malformed number")
	}
	return int(v)
}

// index reads an index that must be below count. The meter's additions have higher ones, which the module must not use.
func (r *reader) index(count int, of string) int {
	i := r.u32()
	if i >= count {
		refuse("it names %s %d, which it does not have", of, i)
	}
	return i
}

func (r *reader) count(limit int, of string) int {
	n := r.u32()
	if n > limit {
		refuse("it has %d %s, and the limit is %d", n, of, limit)
	}
	return n
}

func (r *reader) sized() []byte { return r.take(r.u32()) }

func (r *reader) end() {
	if len(r.rest) > 0 {
		refuse("a part of it goes on past its end")
	}
}

// The value types.
const (
	i32, i64, f32, f64 = 0x7f, 0x7e, 0x7d, 0x7c
	funcref, externref = 0x70, 0x6f
	noResult           = 0x40
)

func isValueType(t byte) bool { return t >= f64 && t <= i32 || t == funcref || t == externref }

func (r *reader) valueType() byte {
	t := r.byte()
	if !isValueType(t) {
		unsupported("the type", int(t))
	}
	return t
}

func unsupported(what string, code int) {
	refuse("it uses %s 0x%02x; plugins may use WebAssembly 2.0 without SIMD", what, code)
}

type writer []byte

func (w *writer) bytes(b ...byte) { *w = append(*w, b...) }
func (w *writer) u32(v int)       { *w = binary.AppendUvarint(*w, uint64(v)) }

func (w *writer) sized(b []byte) {
	w.u32(len(b))
	w.bytes(b...)
}

// op writes an instruction with one index.
func (w *writer) op(code byte, index int) {
	w.bytes(code)
	w.u32(index)
}

// signed writes a number that is not negative as a signed LEB128.
func (w *writer) signed(v int) {
	for ; v >= 0x40; v >>= 7 {
		w.bytes(byte(v) | 0x80)
	}
	w.bytes(byte(v))
}

func (w *writer) constant(v int) {
	w.bytes(opI32Const)
	w.signed(v)
}
