package draw

import (
	"math"
	"testing"
)

func TestTheSeriesAgreeWithPackageMath(t *testing.T) {
	for x := 1e-20; x < 700; x *= 1.07 {
		if math.Abs(log(x)-math.Log(x)) > 1e-13 || math.Abs(exp(x)/math.Exp(x)-1) > 1e-12 || math.Abs(exp(-x)/math.Exp(-x)-1) > 1e-12 {
			t.Fatalf("at %v: log %v, exp %v", x, log(x), exp(x))
		}
	}
}

func TestAWeightOfZeroIsNeverPicked(t *testing.T) {
	weights, source := Weights{}.With(0).With(2).With(0).With(1).With(0), New(1, 2)
	for range 1000 {
		if i := source.Pick(weights); i != 1 && i != 3 {
			t.Fatalf("picked %d", i)
		}
	}
}
