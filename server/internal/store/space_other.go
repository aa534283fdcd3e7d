//go:build !unix

package store

import "math"

func fileSizeLimit() uint64 { return math.MaxUint64 }
