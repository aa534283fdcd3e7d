package host

import "github.com/tetratelabs/wazero/experimental"

// memory is a guest's linear memory. It grows fourfold at a time. wazero's own grows in small
// steps, so reaching the limit copies five times that much, which takes seconds.
type memory struct {
	bytes []byte
	limit uint64
}

func newMemory(_, limit uint64) experimental.LinearMemory { return &memory{limit: limit} }

func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(cap(m.bytes)) {
		m.bytes = append(make([]byte, 0, min(4*size, m.limit)), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *memory) Free() { m.bytes = nil }
