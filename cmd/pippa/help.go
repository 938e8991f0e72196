package main

import (
	"errors"

	"github.com/alecthomas/kong"
)

type helpCmd struct {
	Verb []string `arg:"" optional:"" help:"A verb, as in: pippa help job add."`
}

// Run parses the verb with --help, which prints its help and exits.
func (c *helpCmd) Run(parsed *kong.Context) error {
	if _, err := parsed.Parse(append(c.Verb, "--help")); err != nil {
		return usageError(err)
	}
	return nil
}

// reachedCommand is the verb that a failed parse got to, as it is typed: with none of its aliases.
func reachedCommand(err error) string {
	verb := ""
	if failure, ok := errors.AsType[*kong.ParseError](err); ok && failure.Context != nil {
		for _, step := range failure.Context.Path {
			if step.Command != nil {
				verb += " " + step.Command.Name
			}
		}
	}
	return "pippa" + verb
}
