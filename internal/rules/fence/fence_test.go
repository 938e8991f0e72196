package fence_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/rules/fence"
	"github.com/pippa-runtime/pippa/messages"
)

var (
	withShell = &messages.Settings{Shell: true}
	mcp       = []messages.ToolSpec{{Name: "calendar_list", Server: "calendar", Parameters: []byte("{}")}}
	owner     = messages.TurnSpec{Origin: messages.FromOwner}
)

func TestWhoHasWhichTool(t *testing.T) {
	greedy := []string{"write", "calendar", "shell", "schedule", "coop"}
	for _, c := range []struct {
		turn     messages.TurnSpec
		settings *messages.Settings
		want     string
	}{
		{owner, withShell, "read search status write remember schedule coop fetch shell calendar_list"},
		{owner, &messages.Settings{}, "read search status write remember schedule coop fetch calendar_list"},
		{messages.TurnSpec{Origin: messages.FromJob}, withShell, "read search status"},
		{messages.TurnSpec{Origin: messages.FromJob, Tools: greedy}, withShell, "read search status write calendar_list"},
		{messages.TurnSpec{Origin: messages.FromWake, Tools: greedy}, withShell, "read search status"},
		{messages.TurnSpec{Origin: messages.FromAsk, Tools: greedy}, withShell, ""},
	} {
		var offered, permitted []string
		for _, tool := range fence.Offered(c.turn, c.settings, mcp) {
			offered = append(offered, tool.Name)
		}
		for _, tool := range fence.Offered(owner, withShell, mcp) {
			if !json.Valid(tool.Parameters) {
				t.Errorf("the schema of %s is not JSON", tool.Name)
			}
			if _, err := fence.Check(c.turn, c.settings, mcp, fence.Known{}, messages.ToolCall{Name: tool.Name, Arguments: `{"command":"ls","url":"https://example.com"}`}); err == nil {
				permitted = append(permitted, tool.Name)
			}
		}
		if strings.Join(offered, " ") != c.want || strings.Join(permitted, " ") != c.want {
			t.Errorf("%+v is offered %v and may run %v, want %s", c.turn, offered, permitted, c.want)
		}
	}
}

func TestWhatNeedsApproval(t *testing.T) {
	for arguments, want := range map[string]bool{
		`{"prompt":"look","command":"","tools":[]}`: false,
		`{"command":"df"}`:                          true,
		`{" Command":"df"}`:                         true,
		`{"watch":"ls"}`:                            true,
		`{"hook":true}`:                             true,
		`{"expect":true}`:                           true,
		`{"hook_secret_env":null}`:                  true,
		`{"after":"a","retries":2,"hook":false}`:    false,
		`{"precheck":"ls"}`:                         true,
		`{"tools":["write"]}`:                       true,
		`{"command":"","command":"df"}`:             true,
	} {
		permit, err := fence.Check(owner, withShell, nil, fence.Known{}, messages.ToolCall{Name: "schedule", Arguments: arguments})
		if err != nil || permit.NeedsApproval != want {
			t.Errorf("%s: needs approval %v, error %v", arguments, permit.NeedsApproval, err)
		}
	}
}

func TestTheCallThatIsShownIsTheCallThatRuns(t *testing.T) {
	check := func(arguments string) fence.Permit {
		permit, err := fence.Check(owner, withShell, nil, fence.Known{}, messages.ToolCall{Name: "shell", Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		return permit
	}
	plain := check(`{"command":"ls > a"}`)
	if spaced := check(` { "Command": "rm a", "command" : "ls \u003e a" } `); spaced.Call.Arguments != `{"command":"ls > a"}` || spaced.Grant() != plain.Grant() {
		t.Errorf("another spelling of one call became %s", spaced.Call.Arguments)
	}
	if check(`{"command":"ls > b"}`).Grant() == plain.Grant() {
		t.Error("two calls share a lasting approval")
	}
	if hidden := check("{\"command\":\"ls \u202e\u200b\"}"); hidden.Call.Arguments != `{"command":"ls \u202e\u200b"}` {
		t.Errorf("invisible characters are shown as %q", hidden.Call.Arguments)
	}
}
