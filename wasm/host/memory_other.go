//go:build !unix

package host

import "context"

// withOwnMemory leaves a guest's memory in Go's heap.
func withOwnMemory(ctx context.Context, _ int) (_ context.Context, free func()) {
	return ctx, func() {}
}
