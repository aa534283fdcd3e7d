package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usageError adds a pointer to the command's help.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
}

// flagError is usageError for a flag that cannot be parsed. It rewords the error of strconv, which names Go's functions.
func flagError(cmd *cobra.Command, err error) error {
	invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err)
	number, isNumber := errors.AsType[*strconv.NumError](err)
	if isInvalid && isNumber && number.Func != "ParseBool" && errors.Is(number, strconv.ErrSyntax) {
		err = fmt.Errorf("--%s takes a whole number, and %q is not one", invalid.GetFlag().Name, number.Num)
	}
	return usageError(cmd, err)
}

func someFiles(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usageError(cmd, errors.New("name at least one file"))
	}
	return nil
}

func oneArg(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageError(cmd, errors.New("name one "+what))
		}
		return nil
	}
}

func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, fmt.Errorf("%s takes only flags, and %q is not one", cmd.Name(), args[0]))
	}
	return nil
}

// excludes is the annotation that lists the flags with which a flag cannot be used.
const excludes = "excludes"

// markExclusive forbids the use of two flags together. Cobra can do the same, but its message is hard to read.
func markExclusive(cmd *cobra.Command, name, other string) {
	others := cmd.Flags().Lookup(name).Annotations[excludes]
	_ = cmd.Flags().SetAnnotation(name, excludes, append(others, other)) // the flag exists
}

func refuseConflictingFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		for _, other := range flag.Annotations[excludes] {
			if cmd.Flags().Changed(other) {
				err = usageError(cmd, fmt.Errorf("--%s and --%s cannot be used together", flag.Name, other))
			}
		}
	})
	return err
}
