package resource

import (
	"fmt"
	"math/big"
)

// scale gives the size of one of YARN's units as a fraction.
func scale(unit string) (numerator, denominator int64, known bool) {
	switch unit {
	case "p":
		return 1, 1e12, true
	case "n":
		return 1, 1e9, true
	case "u":
		return 1, 1e6, true
	case "m":
		return 1, 1e3, true
	case "":
		return 1, 1, true
	case "k":
		return 1e3, 1, true
	case "M":
		return 1e6, 1, true
	case "G":
		return 1e9, 1, true
	case "T":
		return 1e12, 1, true
	case "P":
		return 1e15, 1, true
	case "Ki":
		return 1 << 10, 1, true
	case "Mi":
		return 1 << 20, 1, true
	case "Gi":
		return 1 << 30, 1, true
	case "Ti":
		return 1 << 40, 1, true
	case "Pi":
		return 1 << 50, 1, true
	}
	return 0, 0, false
}

// IsUnit reports whether YARN knows the unit. The empty unit counts ones.
func IsUnit(unit string) bool {
	_, _, known := scale(unit)
	return known
}

// Convert changes an amount's unit, and truncates as UnitsConversionUtil.convert does: 100G is 95,367Mi.
func Convert(amount int64, from, to string) (int64, error) {
	for _, unit := range []string{from, to} {
		if !IsUnit(unit) {
			return 0, fmt.Errorf("%q is not a unit; use k, M, G, T, P, Ki, Mi, Gi, Ti, Pi, m, u, n or p", unit)
		}
	}
	fromNum, fromDen, _ := scale(from)
	toNum, toDen, _ := scale(to)
	n := big.NewInt(amount)
	n.Mul(n, big.NewInt(fromNum)).Mul(n, big.NewInt(toDen))
	n.Quo(n, big.NewInt(fromDen)).Quo(n, big.NewInt(toNum))
	if !n.IsInt64() {
		return 0, fmt.Errorf("%d%s is too large", amount, from)
	}
	return n.Int64(), nil
}
