package main

import (
	"testing"

	"github.com/fairground-sim/fairground/plugins/sdk"
)

func TestPrefersTheRoomierNode(t *testing.T) {
	request := &sdk.Request{Size: sdk.Resources{1024, 1}}
	node := func(free float64) *sdk.Node {
		return &sdk.Node{Capacity: sdk.Resources{8192, 8}, Free: sdk.Resources{free, 4}}
	}
	if roomy, tight := score(request, node(4096)), score(request, node(2048)); roomy <= tight {
		t.Errorf("the roomier node scores %v, and the other %v", roomy, tight)
	}
}
