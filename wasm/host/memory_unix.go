//go:build unix

package host

import (
	"context"

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// withOwnMemory keeps a guest's memory out of Go's heap. There each growth would copy it and leave
// garbage, and each collection that follows stops the whole process until every guest has paused.
func withOwnMemory(ctx context.Context, mostMiB int) (_ context.Context, free func()) {
	reserved, err := unix.Mmap(-1, 0, mostMiB<<20, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return ctx, func() {} // the address space is limited, and the heap may yet have room
	}
	m := &mapping{reserved}
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return m })), m.Free
}

// mapping is address space, of which the guest has been given the beginning.
type mapping struct{ reserved []byte }

func (m *mapping) Reallocate(size uint64) []byte {
	if size > uint64(len(m.reserved)) || size > 0 && unix.Mprotect(m.reserved[:size], unix.PROT_READ|unix.PROT_WRITE) != nil {
		return nil
	}
	return m.reserved[:size:size]
}

func (m *mapping) Free() {
	if m.reserved != nil {
		_ = unix.Munmap(m.reserved)
		m.reserved = nil
	}
}
