package node_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/providertest"
	"github.com/pippa-runtime/pippa/messages"
)

func startOn(t *testing.T, config string, noteBytes int) *fixture {
	t.Helper()
	f := &fixture{Node: nodetest.Start(t, config), t: t}
	err := os.WriteFile(filepath.Join(f.Settings().Workspace, providertest.Notes), []byte(strings.Repeat("note ", noteBytes/5)), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fixture) wantAnswerFrom(server *providertest.Server, text string, results int) {
	f.t.Helper()
	turn := f.say(text)
	if want := fmt.Sprintf("%s answers after %d results", server.Name, results); !strings.HasPrefix(turn.Reply, want) {
		f.t.Fatalf("%q got %q and the error %q, want %q; refused: %q", text, turn.Reply, turn.Error, want, server.Refusals())
	}
}

func (f *fixture) findings() string {
	return fmt.Sprint(nodetest.Call[doctor.Report](f.t, f.Owner, http.MethodGet, "/v1/doctor", nil).Findings)
}

func TestAToolLoopAndLaterTurnsOnEveryProvider(t *testing.T) {
	for i, provider := range providertest.All {
		t.Run(provider.Name, func(t *testing.T) {
			t.Parallel()
			main, spare := providertest.Start(t, provider), providertest.Start(t, providertest.All[(i+1)%len(providertest.All)])
			f := startOn(t, fmt.Sprintf("models:\n  default: {%s, fallback: spare}\n  spare: {%s}\n", main.Entry(), spare.Entry()), 100)
			steps := map[bool]int{false: 2, true: 0}
			f.wantAnswerFrom(main, providertest.Look, steps[main.NoTools])
			f.wantAnswerFrom(main, "Thanks.", 0)
			f.Restart()
			f.wantAnswerFrom(main, providertest.Look, steps[main.NoTools])

			// The fallback takes over between two tool steps, and later hands back.
			main.FailAfter(steps[main.NoTools] / 2)
			f.wantAnswerFrom(spare, providertest.Look, steps[spare.NoTools])
			f.wantAnswerFrom(spare, "Thanks.", 0)
			main.FailAfter(-1)
			f.wantAnswerFrom(main, providertest.Look, steps[main.NoTools])

			// A turn that dies after a tool's result does not spoil the next.
			main.FailAfter(steps[main.NoTools] / 2)
			spare.FailAfter(0)
			f.wantTurn(f.say(providertest.Look), messages.TurnFailed, "401")
			main.FailAfter(-1)
			f.wantAnswerFrom(main, "Still there?", 0)

			rows := f.rows(messages.Master)
			told := slices.DeleteFunc(slices.Clone(rows), func(row messages.Row) bool { return !strings.Contains(row.Text, main.Name+" takes no tools") })
			if len(told) > 1 || main.NoTools != (len(told) == 1) || strings.Contains(fmt.Sprint(rows), "secret-of") {
				t.Errorf("the rows are %+v", rows)
			}
			if findings := f.findings(); strings.Contains(findings, "problem model default") || main.NoTools && !strings.Contains(findings, "takes no tools") {
				t.Errorf("doctor found %s", findings)
			}
		})
	}
}

func TestClaudesToolLoopInAFullWindowIsNeverRefused(t *testing.T) {
	t.Parallel()
	claude := providertest.Start(t, providertest.Claude)
	f := startOn(t, "models: {default: {context_tokens: 12000, "+claude.Entry()+"}}", 6000)
	for n := range 5 {
		f.wantAnswerFrom(claude, strings.Repeat(chatter(n), 12), 0)
	}
	f.wantAnswerFrom(claude, providertest.Look, 2)
	f.wantAnswerFrom(claude, "Thanks.", 0)
	if refused := claude.Refusals(); len(refused) > 0 {
		t.Errorf("refused: %q", refused)
	}
}

func TestAStatedWindowIsLearntOnce(t *testing.T) {
	t.Parallel()
	vllm := providertest.Start(t, providertest.VLLM)
	f := startOn(t, "models: {default: {"+vllm.Entry()+"}}", 0)
	for n := range 8 {
		f.wantAnswerFrom(vllm, strings.Repeat(chatter(n), 6), 0)
	}
	overflows := strings.Count(fmt.Sprint(vllm.Refusals()), "maximum context length")
	if window := f.Settings().Models[messages.DefaultModel].ContextTokens; overflows != 1 || window != 4096 {
		t.Errorf("%d overflows, and a window of %d", overflows, window)
	}
}

func TestAnOverflowThatShrinkingDoesNotMendGoesToTheFallback(t *testing.T) {
	spare := providertest.Start(t, providertest.OpenAI)
	f := startWith(t, "    fallback: spare\n  spare: {"+spare.Entry()+"}\n", modeltest.InOrder(modeltest.Reply{Status: 429, Text: "Request too large"}))
	f.wantAnswerFrom(spare, "hi", 0)
}

func TestDoctorNamesTheToolsThatDoNotFit(t *testing.T) {
	f := startWith(t, "    context_tokens: 1000\n", modeltest.Say("ok"))
	f.say("hi")
	offered, findings := f.model.Requests()[0].ToolNames(), f.findings()
	_, left, _ := strings.Cut(findings, "do not fit its window: ")
	left, _, _ = strings.Cut(left, " remove MCP")
	if names := strings.Split(left, ", "); len(offered) == 0 || len(offered)+len(names) != 8 || slices.Contains(offered, names[0]) {
		t.Errorf("%v were offered, and doctor found %s", offered, findings)
	}
}
