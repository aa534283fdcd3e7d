package store

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"sync"
)

// reserveBytes covers a checkpoint of the WAL, and then one step of a deletion.
const reserveBytes = 2 << 20

// reserve is a file that holds disk space for deletions. SQLite must write in order
// to delete, so without it a full disk could never be emptied.
type reserve struct {
	path     string
	mutex    sync.Mutex
	released bool
}

// check returns ErrFull unless the reserve is whole, and the disk takes extra bytes more. It finds
// out by writing them, which also detects a quota and a disk that has become read-only.
func (r *reserve) check(extra int64) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.released {
		return ErrFull
	}
	if err := r.fill(extra); err != nil {
		return fmt.Errorf("%w: %w", ErrFull, err)
	}
	return nil
}

// fill grows the file to extra bytes more than the reserve, and then gives the extra bytes back.
func (r *reserve) fill(extra int64) error {
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	// Zeros would take no space on a file system that compresses.
	written, err := io.CopyN(file, rand.NewChaCha8([32]byte{}), max(reserveBytes+extra-size, 0))
	// A failed write may have stored more than it reports.
	_ = file.Truncate(min(size+written, reserveBytes))
	return err
}

// release frees the space until restore is called.
func (r *reserve) release() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.released = true
	_ = os.Truncate(r.path, 0)
}

// restore takes back as much of the space as the disk has.
func (r *reserve) restore() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.released = false
	_ = r.fill(0)
}
