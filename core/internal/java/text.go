package java

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// CompareUTF16 is the sign of String.compareTo.
func CompareUTF16(a, b string) int {
	// Bytes and UTF-16 units disagree only about characters of four bytes.
	isFourBytes := func(r rune) bool { return r > 0xffff }
	if !strings.ContainsFunc(a, isFourBytes) && !strings.ContainsFunc(b, isFourBytes) {
		return strings.Compare(a, b)
	}
	return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
}

// DoubleString is Double.toString, for a finite value.
func DoubleString(f float64) string {
	withPoint := func(digits string) string {
		if strings.Contains(digits, ".") {
			return digits
		}
		return digits + ".0"
	}
	size := math.Abs(f)
	if size == 0 || size >= 1e-3 && size < 1e7 {
		return withPoint(strconv.FormatFloat(f, 'f', -1, 64))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return withPoint(digits) + "E" + strconv.Itoa(power)
}
