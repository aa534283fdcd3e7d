//go:build unix

package store

import (
	"math"
	"syscall"
)

// fileSizeLimit is the limit that `ulimit -f` or systemd's LimitFSIZE sets.
func fileSizeLimit() uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}
