package input

import (
	"fmt"
	"math/big"
	"strings"
	"time"
	"unicode"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxAmount keeps a sum over the largest cluster far from overflow.
const maxAmount = 1 << 40

// ParseDuration reads a time such as 500ms, 90s, 1.5h or 1h30m.
func ParseDuration(text string) (scenario.Duration, error) {
	d, err := time.ParseDuration(strings.Join(strings.Fields(text), ""))
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s is not a time; write a number and a unit, such as 500ms, 90s, 10m or 24h, up to 290 years", quoted(text))
	case d < 0:
		return 0, fmt.Errorf("%s is negative", quoted(text))
	case d%time.Millisecond != 0:
		return 0, fmt.Errorf("%s is not a whole number of milliseconds", quoted(text))
	}
	return scenario.Duration(d.Milliseconds()), nil
}

// ParseNodeSize reads a list such as "memory=16Gi,vcores=8".
func ParseNodeSize(text string) (scenario.Resources, error) {
	size := scenario.Resources{}
	for item := range strings.SplitSeq(strings.Trim(text, "[], "), ",") {
		name, amount, ok := strings.Cut(item, "=")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return nil, fmt.Errorf("%s is not of the form memory=16Gi,vcores=8", quoted(text))
		}
		if err := setAmount(size, name, amount); err != nil {
			return nil, err
		}
	}
	return size, nil
}

// setAmount adds one resource to a size.
func setAmount(size scenario.Resources, name, text string) error {
	if name == "memory-mb" {
		name = "memory"
	}
	switch lower := strings.ToLower(name); lower {
	case "mem", "memory_mb", "memorymb", "ram", "memory":
		if name != "memory" {
			return fmt.Errorf("%s would be a custom resource; did you mean \"memory\"?", quoted(name))
		}
	case "vcore", "cores", "vcpus", "vcores":
		if name != "vcores" {
			return fmt.Errorf("%s would be a custom resource; did you mean \"vcores\"?", quoted(name))
		}
	}
	if _, taken := size[name]; taken {
		return fmt.Errorf("%s is given twice", name)
	}
	amount, err := parseQuantity(name, strings.TrimSpace(text))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	size[name] = amount
	return nil
}

func parseQuantity(name, text string) (scenario.Quantity, error) {
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	unit := text[len(digits):]
	if strings.HasSuffix(unit, "iB") {
		unit = strings.TrimSuffix(unit, "B")
	}
	digits = strings.TrimSpace(digits)
	if strings.Trim(digits, "0123456789.") != "" || len(digits) > 30 {
		digits = ""
	}
	value, isNumber := new(big.Rat).SetString(digits)
	switch {
	case !isNumber:
		return scenario.Quantity{}, fmt.Errorf("%s is not an amount; write a number from 0 up in plain digits, with a unit if you like, such as 2048 or 2Gi", quoted(text))
	case name == "memory" && (!resource.IsUnit(unit) || len(unit) == 1 && strings.ContainsAny(unit, "munp")):
		return scenario.Quantity{}, fmt.Errorf("the unit of %s is ambiguous; write Mi, Gi or Ti for powers of 1024, or M, G or T for powers of 1000", quoted(text))
	case !resource.IsUnit(unit) || name == "vcores" && unit != "":
		return scenario.Quantity{}, fmt.Errorf("%s cannot have the unit %s", quoted(text), quoted(unit))
	}
	if smaller, ok := map[string]string{"Mi": "Ki", "Gi": "Mi", "Ti": "Gi"}[unit]; ok && !value.IsInt() {
		value, unit = value.Mul(value, big.NewRat(1024, 1)), smaller
	}
	if !value.IsInt() || unit == "" && strings.HasSuffix(digits, ".000") {
		return scenario.Quantity{}, fmt.Errorf("%s is not a whole number in plain digits", quoted(text))
	}
	amount := scenario.Quantity{Value: value.Num().Int64(), Unit: unit}
	counted := amount.Value
	if name == "memory" && value.Num().IsInt64() {
		var err error
		if counted, err = resource.Standard()[resource.Memory].Amount(amount); err != nil {
			return amount, err
		}
	}
	if !value.Num().IsInt64() || counted > maxAmount {
		return amount, fmt.Errorf("%s is over the limit of %d", quoted(text), int64(maxAmount))
	}
	return amount, nil
}
