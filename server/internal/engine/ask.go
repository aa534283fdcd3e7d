package engine

import (
	"context"

	"github.com/fairground-sim/fairground/core"
)

// Ask puts a question to a fresh core.
func Ask[T any](ctx context.Context, e Engine, question func(core.Carrier) (T, error)) (answer T, err error) {
	err = e(ctx, func(carrier core.Carrier) (err error) {
		answer, err = question(carrier)
		return err
	})
	return answer, err
}
