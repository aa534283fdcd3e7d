package host

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/fairground-sim/fairground/plugins/internal/sandbox"
)

// inputOffset is where the input lies in the arena. Offset zero stands for no block.
const inputOffset = 8

// kernel is Extism's memory on the host's side. Its blocks last for one call, and are not reused within it.
type kernel struct {
	arena       []byte
	inputLength uint64
	// blocks has the length of each, by offset.
	blocks      map[uint64]uint64
	allocated   uint64
	errorOffset uint64

	config   map[string]string
	vars     map[string][]byte
	varBytes int
}

func (k *kernel) reset(input []byte) {
	if len(k.blocks) > 64 {
		k.blocks = map[uint64]uint64{} // clearing a large map takes long every time
	}
	clear(k.blocks)
	k.arena, k.inputLength, k.allocated, k.errorOffset = append(k.arena[:0], make([]byte, inputOffset)...), uint64(len(input)), 0, 0
	copy(k.arena[k.extend(k.inputLength):], input)
}

func (k *kernel) extend(length uint64) (offset uint64) {
	offset = uint64(len(k.arena))
	if length > 0 {
		k.arena, k.blocks[offset] = append(k.arena, make([]byte, (length+7)&^7)...), length
	}
	return offset
}

func (i *instance) alloc(length uint64) uint64 {
	if length == 0 {
		return 0
	}
	if i.allocated += max(length, sandbox.LeastBytes); length > sandbox.MaxAllocatedBytes || i.allocated > sandbox.MaxAllocatedBytes {
		i.stop(sandbox.AllocLimit)
	}
	i.charge(length)
	return i.extend(length)
}

func (i *instance) allocBytes(b []byte) uint64 {
	offset := i.alloc(uint64(len(b)))
	copy(i.arena[offset:], b)
	return offset
}

func (i *instance) span(of []byte, offset, length uint64) []byte {
	if size := uint64(len(of)); offset > size || length > size-offset {
		i.stop(sandbox.BadAddress)
	}
	return of[offset : offset+length]
}

func (i *instance) input() []byte { return i.arena[inputOffset:][:i.inputLength] }

// block returns nothing for an offset at which none starts.
func (i *instance) block(offset uint64) []byte {
	length := i.blocks[offset]
	if i.charge(length); length == 0 {
		return nil
	}
	return i.arena[offset:][:length]
}

func (i *instance) setVar(key string, value []byte) {
	size := func(value []byte) int {
		if value == nil {
			return 0
		}
		return max(len(key)+len(value), sandbox.LeastBytes)
	}
	if i.varBytes += size(value) - size(i.vars[key]); i.varBytes > sandbox.MaxVarBytes {
		i.stop(sandbox.VarLimit)
	}
	if i.vars[key] = bytes.Clone(value); value == nil {
		delete(i.vars, key)
	}
}

func (i *instance) setOutput(offset, length uint64) {
	if length > sandbox.MaxOutputBytes {
		i.stop(sandbox.OutputLimit)
	}
	i.charge(length)
	i.result.Output = append(i.result.Output[:0], i.span(i.arena, offset, length)...)
}

func (i *instance) setError(offset uint64) {
	text := i.block(offset)
	i.errorOffset, i.result.Error = offset, bytes.Clone(text[:min(len(text), sandbox.MaxLogBytes)])
}

var order = binary.LittleEndian

var extismFunctions = map[string]hostFunction{
	"alloc":          func(i *instance, s []uint64) { s[0] = i.alloc(s[0]) },
	"free":           func(i *instance, s []uint64) { delete(i.blocks, s[0]) },
	"length":         func(i *instance, s []uint64) { s[0] = i.blocks[s[0]] },
	"length_unsafe":  func(i *instance, s []uint64) { s[0] = i.blocks[s[0]] },
	"load_u8":        func(i *instance, s []uint64) { s[0] = uint64(i.span(i.arena, s[0], 1)[0]) },
	"load_u64":       func(i *instance, s []uint64) { s[0] = order.Uint64(i.span(i.arena, s[0], 8)) },
	"store_u8":       func(i *instance, s []uint64) { i.span(i.arena, s[0], 1)[0] = byte(s[1]) },
	"store_u64":      func(i *instance, s []uint64) { order.PutUint64(i.span(i.arena, s[0], 8), s[1]) },
	"input_length":   func(i *instance, s []uint64) { s[0] = i.inputLength },
	"input_offset":   func(_ *instance, s []uint64) { s[0] = inputOffset },
	"input_load_u8":  func(i *instance, s []uint64) { s[0] = uint64(i.span(i.input(), s[0], 1)[0]) },
	"input_load_u64": func(i *instance, s []uint64) { s[0] = order.Uint64(i.span(i.input(), s[0], 8)) },
	"output_set":     func(i *instance, s []uint64) { i.setOutput(s[0], s[1]) },
	"error_set":      func(i *instance, s []uint64) { i.setError(s[0]) },
	"error_get":      func(i *instance, s []uint64) { s[0] = i.errorOffset },
	"config_get":     func(i *instance, s []uint64) { s[0] = i.allocBytes([]byte(i.config[string(i.block(s[0]))])) },
	"var_get":        func(i *instance, s []uint64) { s[0] = i.allocBytes(i.vars[string(i.block(s[0]))]) },
	"var_set":        func(i *instance, s []uint64) { i.setVar(string(i.block(s[0])), i.block(s[1])) },
	"get_log_level":  func(_ *instance, s []uint64) { s[0] = 0 }, // everything is kept
}

func extismFunction(name string) hostFunction {
	if level, isLog := strings.CutPrefix(name, "log_"); isLog {
		return func(i *instance, s []uint64) { i.log(level, i.block(s[0])) }
	}
	if strings.HasPrefix(name, "http_") {
		return refusing(sandbox.Network)
	}
	return extismFunctions[name]
}

func refusing(why sandbox.Stop) hostFunction {
	return func(i *instance, _ []uint64) { i.stop(why) }
}
