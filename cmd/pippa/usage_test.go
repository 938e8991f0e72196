package main

import (
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestUsageShowsMoneyAndTheModelsOwnName(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.InOrder(modeltest.Reply{Text: "Hello.", Tokens: messages.Tokens{Input: 30_000, Cached: 20_000, Output: 1000}}))
	in := newInstall(t, server.Config()+"    price: {input: 3, output: 15, cached: 0.3}\n").serve()
	in.run("say", "hi")
	printed := in.run("usage")
	t.Log(printed)
	wantContains(t, printed, "scripted (default)", "0.0510")
}
