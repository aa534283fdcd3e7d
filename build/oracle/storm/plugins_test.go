package main

import (
	"fmt"
	"testing"

	"github.com/fairground-sim/fairground/build/oracle/internal/randomplugin"
)

func TestPluginsGetTheSameCallsWhenSkippingAndReplaying(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			input := generate(20_000+seed, seed%5 == 0).input()
			input.Until = "3m"
			randomplugin.Check(t, input, []string{"place", "place", ""}[seed%3], []string{"", "share", "share"}[seed%3])
		})
	}
}
