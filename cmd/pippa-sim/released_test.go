package main

import (
	"testing"

	"github.com/alecthomas/kong"

	"github.com/pippa-runtime/pippa/internal/testkit/released"
)

func TestReleasedCommandsRemain(t *testing.T) {
	t.Parallel()
	released.SimCommands.MustRemain(t, released.CommandLines(kong.Must(&commandLine{}, kong.Name("pippa-sim")).Model.Node))
}
