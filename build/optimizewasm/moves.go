package main

const (
	wordBytes, wordAlignment = 8, 3
	longestMove              = 24 * wordBytes
)

// inlineCopies replaces each short copy or clearing of a fixed size, for which an engine would
// call its runtime, with loads and stores. Go's fixed copies never overlap in part. It needs two spare locals.
func inlineCopies(code []instruction, spare int) (out []instruction) {
	to, from := spare, spare+1
	for _, i := range code {
		last := len(out) - 1
		if last < 1 || i.op() != opPrefixed || out[last].op() != opI32Const {
			out = append(out, i)
			continue
		}
		size := out[last].operand()
		switch short := size%wordBytes == 0 && size <= longestMove; {
		case short && i.operand() == memoryCopy:
			out = append(out[:last], encode(opLocalSet, from), encode(opLocalSet, to))
			for at := 0; at < size; at += wordBytes {
				out = append(out, encode(opLocalGet, to), encode(opLocalGet, from), encode(opI64Load, wordAlignment, at), encode(opI64Store, wordAlignment, at))
			}
		case short && i.operand() == memoryFill && out[last-1].is(opI32Const, 0):
			out = append(out[:last-1], encode(opLocalSet, to))
			for at := 0; at < size; at += wordBytes {
				out = append(out, encode(opLocalGet, to), encode(opI64Const, 0), encode(opI64Store, wordAlignment, at))
			}
		default:
			out = append(out, i)
		}
	}
	return out
}
