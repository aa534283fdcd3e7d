package main

import (
	"context"
	"testing"

	"github.com/fairground-sim/fairground/build/oracle/internal/textscenario"
)

func TestTextScenarios(t *testing.T) {
	textscenario.Replay(t, "../scenarios/storm", func(ctx context.Context, c textscenario.Case, everyHeartbeat bool) (string, error) {
		q, err := questionOfText(c)
		if err != nil {
			return "", err
		}
		var eachSecond []int64
		for atMs := int64(0); atMs <= q.UntilMs; atMs += 1000 {
			eachSecond = append(eachSecond, atMs)
		}
		input := q.input()
		input.EveryHeartbeat = everyHeartbeat
		got, err := runTwin(ctx, input, eachSecond)
		if err != nil {
			return "", err
		}
		return got.text(), nil
	})
}
