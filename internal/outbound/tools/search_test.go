package tools

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// append stores rows a minute apart.
func (f *fixture) append(rows ...messages.Row) {
	f.Helper()
	batch := f.store.Batch()
	for i, row := range rows {
		head, _ := persistence.Conversations.Get(batch, row.Conversation)
		head.ID, head.Rows, head.UpdatedAt = row.Conversation, head.Rows+1, time.Date(2027, 1, 1, 0, i, 0, 0, time.UTC)
		row.Seq, row.At = head.Rows, head.UpdatedAt
		persistence.Conversations.Put(batch, head)
		persistence.AppendRow(batch, row)
		if row.Turn != "" {
			turn := persistence.Turns.MustGet(batch, row.Turn)
			turn.Conversation, turn.FirstSeq = row.Conversation, row.Seq
			persistence.Turns.Put(batch, turn)
		}
	}
	f.must(batch.Commit())
}

func TestSearchFindsFilesAndWhatWasSummarisedAway(t *testing.T) {
	f := newFixture(t)
	f.save("house.md", "# House\r\nThe BOILER code is 4711\r\n")
	f.save("boiler/manual.txt", "Error code list")
	f.save(".git/log", "boiler code")
	f.append(
		messages.Row{Conversation: messages.Master, Kind: messages.RowUser, Text: strings.Repeat("İ ", 500) + "code of the boiler: 1234" + strings.Repeat(" x", 500)},
		messages.Row{Conversation: messages.Master, Kind: messages.RowSummary, Text: "They spoke of heating.", Covers: 1},
		messages.Row{Conversation: "cron:job:heat", Kind: messages.RowReport, Text: "boiler code E1", Run: "run-7"},
		messages.Row{Conversation: "tidings:brief", Kind: messages.RowAssistant, Text: "boiler code\nnews"},
		messages.Row{Conversation: messages.Master, Kind: messages.RowAssistant, Text: "The boiler has a new code."},
		messages.Row{Conversation: messages.Master, Kind: messages.RowToolResult, Tool: "search", Text: "boiler code echo"},
		messages.Row{Conversation: messages.Master, Kind: messages.RowUser, Turn: ownersTurn, Text: "boiler code echo"},
	)
	result := f.call("search", "query", `"Boiler code"`)
	f.gives(result, "house.md:2: The BOILER code is 4711", "boiler/manual.txt: Error code",
		"master #3, 2027-01-01 00:04, assistant", "master #1", "boiler: 1234",
		`tidings:brief #1`, `"boiler code news"`, "cron:job:heat #1", "of run run-7")
	if strings.Contains(result.Text, "echo") || strings.Contains(result.Text, ".git") || strings.Contains(result.Text, "stopped") || len(result.Text) > 1200 {
		t.Errorf("the result holds too much: %s", result.Text)
	}
}

func TestAChattyJobCannotCrowdOutTheRest(t *testing.T) {
	f := newFixture(t)
	rows := []messages.Row{{Conversation: messages.Master, Text: "disk advice"}, {Conversation: "journal:day", Text: "disk bought"}}
	for i := range 300 {
		rows = append(rows, messages.Row{Conversation: "cron:job:disk", Text: fmt.Sprint("disk check ", i)})
	}
	f.append(rows...)
	f.gives(f.call("search", "query", "disk"), "disk advice", "disk bought", "disk check 299", "cron:job:disk has more matches")
}

func TestSearchSaysWhenItStoppedEarly(t *testing.T) {
	f := newFixture(t)
	var rows []messages.Row
	for i := range 2 * matchesPerPlace {
		f.save(fmt.Sprint("note", i), "needle")
		rows = append(rows, messages.Row{Conversation: messages.Master, Text: "needle"},
			messages.Row{Conversation: messages.ConversationID(fmt.Sprint("app:", i)), Text: "needle"})
	}
	f.append(rows...)
	if got := f.call("search", "query", "needle").Text; strings.Count(got, "needle") != 3*matchesPerPlace || strings.Count(got, "more matches") != 3 {
		t.Errorf("got %s", got)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	late := f.box.Run(ended, messages.ToolRequest{Call: messages.ToolCall{Name: "search", Arguments: `{"query":"absent"}`}})
	if strings.Count(late.Text, "stopped early") != 1 {
		t.Errorf("a search with no time left said %q", late.Text)
	}
}

func TestSearchFindsOtherFormsOfSomeOfTheWords(t *testing.T) {
	f := newFixture(t)
	f.save("a.md", "Prices are up.\n")
	f.save("b.md", "Shopping\nThe plumbers' price was fair.\n")
	f.append(messages.Row{Conversation: messages.Master, Kind: messages.RowUser, Text: "the plumber quoted 420"})
	f.gives(f.call("search", "query", "plumber price"), "b.md:2: The plumbers' price was fair.\na.md:1: Prices are up.", "the plumber quoted 420")
}
