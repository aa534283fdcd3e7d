// Command fairground simulates cluster schedulers. docs/reference/cli.md describes it.
package main

import (
	"os"

	"github.com/fairground-sim/fairground/server/internal/cli"
)

func main() { os.Exit(cli.Main()) }
