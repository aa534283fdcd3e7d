//go:build !wasip1

package sdk

import (
	"fmt"
	"os"
)

// Register makes p the module's plugin. Call it from init. Natively it does nothing.
func Register(Plugin) {}

// Logf adds a line to the report's log. Natively it prints to standard error.
func Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
