package fair

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func sharesOf(total int64, all ...schedulable) (shares []int64) {
	computeShares(total, all)
	for _, c := range all {
		shares = append(shares, c.share)
	}
	return shares
}

func weighted(weight float32, minimum, maximum int64) schedulable {
	return schedulable{weight: weight, min: minimum, max: maximum, count: 1}
}

func TestComputeShares(t *testing.T) {
	const none = math.MaxInt64
	plain := weighted(1, 0, none)
	for name, c := range map[string]struct{ got, want []int64 }{
		"rounded up":        {sharesOf(10240, plain, plain, plain), []int64{3414, 3414, 3414}},
		"by weight":         {sharesOf(8000, plain, weighted(3, 0, none)), []int64{2000, 6000}},
		"within bounds":     {sharesOf(1000, weighted(1, 600, none), weighted(9, 0, 100), plain), []int64{600, 100, 300}},
		"no weight":         {sharesOf(1000, weighted(0, 300, none), plain), []int64{300, 700}},
		"no maximum":        {sharesOf(1000, weighted(1, 300, 0), plain), []int64{0, 1000}},
		"maxima fall short": {sharesOf(1000, weighted(1, 0, 100), weighted(1, 0, 200)), []int64{100, 200}},
		"minima overflow":   {sharesOf(1000, weighted(1, 800, none), weighted(1, 800, none)), []int64{800, 800}},
		"past 32 bits":      {sharesOf(1<<40, plain, plain), []int64{1 << 39, 1 << 39}},
		"not a number":      {sharesOf(1000, weighted(float32(math.NaN()), 0, none)), []int64{0}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestEqualAppsTakenTogetherGetWhatEachWouldAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		total, other := random.Int64N(1<<random.IntN(45)), weighted(5*random.Float32(), 0, math.MaxInt64)
		one := weighted(5*random.Float32(), 0, math.MaxInt64)
		many := one
		many.count = 1 + random.Int64N(20)
		apart := sharesOf(total, append([]schedulable{other}, slices.Repeat([]schedulable{one}, int(many.count))...)...)
		together := sharesOf(total, other, many)
		if !slices.Equal(together, apart[:2]) {
			t.Fatalf("%d among %v and %v: %v together, %v apart", total, other, many, together, apart)
		}
	}
}
