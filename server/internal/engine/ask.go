package engine

import (
	"context"

	"github.com/fairground-sim/fairground/core"
)

// Ask calls question with a fresh core, and returns its result.
func Ask[T any](ctx context.Context, e Engine, question func(core.Carrier) (T, error)) (answer T, err error) {
	err = e(ctx, func(carrier core.Carrier) (err error) {
		answer, err = question(carrier)
		return err
	})
	return answer, err
}
