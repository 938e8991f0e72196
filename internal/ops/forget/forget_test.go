package forget

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func parse(t *testing.T, given string) Text {
	t.Helper()
	text, err := Parse(given)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestATextIsFoundInEachFormThatIsStored(t *testing.T) {
	for _, c := range []struct{ given, stored, want string }{
		{"\uFEFFLindqvist\r\n", "Dr LINDQVIST, or lindqvist", "Dr §, or §"},
		{"sk_live_4", `use sk\_live\_4 now`, "use § now"},
		{`a"b<c\d`, `{"text":"a\"b\u003cc\\d"}`, `{"text":"§"}`},
		{"line one\r\nline two", `- line one line two, "line one\nline two"`, `- §, "§"`},
		{"p@ss wörd", "https://example.net/?k=p%40ss+w%C3%B6rd&x", "https://example.net/?k=§&x"},
		{"비밀번호", "내 비밀번호는", "내 §는"},
		{"sk-0123456789abcdef", "key sk-0123456789ab… and sk-0123456789a", "key §… and §"},
		{"sk-0123456789abcdef", "sk-0123456789abXX and sk-01…", "sk-0123456789abXX and sk-01…"},
		{"sk_live_4", "exit status 1: sklive4", "exit status 1: §"},
		{"sk_0123456789abcdef", "job: sk0123456789ab [open](/c)", "job: § [open](/c)"},
		{"_a_b_", "a cab", "a cab"},
		{"a.c*d", "abccd", "abccd"},
	} {
		if got := parse(t, c.given).removeFrom(c.stored); got != strings.ReplaceAll(c.want, "§", Marker) {
			t.Errorf("forgetting %q makes %q of %q", c.given, got, c.stored)
		}
	}
}

func TestTheLimitsOfAText(t *testing.T) {
	for _, given := range []string{"", " abc\n", "Forgot", "ab\xffcd", strings.Repeat("x", MaxBytes+1)} {
		if _, err := Parse(given); messages.RefusalOf(err) != messages.Invalid {
			t.Errorf("%.20q gave %v", given, err)
		}
	}
	if longest := "z" + strings.Repeat("a/ é", MaxBytes/5); parse(t, longest).removeFrom(longest) != Marker {
		t.Error("the longest text is not found")
	}
}

func TestIdsStatesAndSchedulesStayAndAreListed(t *testing.T) {
	store, err := persistence.Open("store", persistence.Options{FS: vfs.NewMem()})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	b := store.Batch()
	persistence.Jobs.Put(b, messages.JobRecord{Job: messages.Job{ID: "daily", Schedule: "@daily", Prompt: "the daily news"}})
	persistence.Occasions.Put(b, messages.Occasion{Once: "daily"})
	persistence.TriggerInputs.Put(b, messages.TriggerInput{ID: "trigger-1", Data: []byte("\xffdaily")})
	persistence.Runs.Put(b, messages.Run{ID: "run-1", Queue: &messages.QueueCheck{Before: messages.Snapshot{Drafts: map[string]string{"daily.md": "1"}}}})
	persistence.Thinking.Put(b, persistence.RowThinking{Conversation: messages.Master, Seq: 1, Data: "opaque"})
	var plan Plan
	var after []string
	edit := plan.editor(parse(t, "daily"))
	persistence.Rehearse(b, func(record persistence.Record) bool {
		if !edit(record) {
			return false
		}
		switch value := record.Value.(type) {
		case *messages.JobRecord:
			after = append(after, string(value.Job.ID), value.Job.Schedule, value.Job.Prompt)
		case *messages.Occasion:
			after = append(after, value.Once)
		case *messages.Run:
			after = append(after, fmt.Sprint(value.Queue.Before.Drafts))
		case *messages.TriggerInput:
			after = append(after, string(value.Data))
		default:
			t.Errorf("%s is kept", record.Table)
		}
		return true
	})
	if got := strings.Join(after, "|"); got != "daily|@daily|the (forgotten) news|daily|map[(forgotten).md:1]|\xff(forgotten)" {
		t.Errorf("the records hold %q", got)
	}
	const want = "[{job 1 [daily]} {run 1 [run-1]} {trigger_input 1 [trigger-1]}] [{job 1 [daily]} {occasion 1 [daily]}] [daily] 1"
	if got := fmt.Sprint(plan.Changed, plan.InNames, plan.Jobs, plan.Reasonings); got != want {
		t.Errorf("the plan is %s", got)
	}
}

func TestAttachmentsLoseTheTextAndAPDFThatHasItIsDeleted(t *testing.T) {
	const picture, gone = "\x89PNG\r\n\x1a\n\x00", ""
	files := []struct{ name, content, newName, want string }{
		{"a.txt", "a hush\r\nb", "a.txt", "a (forgotten)\r\nb"},
		{"wide.txt", "\xff\xfeh\x00u\x00s\x00h\x00", "wide.txt", Marker},
		{"bill.pdf", "%PDF-1.7 packed", "bill.pdf", gone},
		{"bill.pdf.txt", "Pay hush", "bill.pdf.txt", "Pay (forgotten)"},
		{"other.pdf", "%PDF-1.7 packed", "other.pdf", "%PDF-1.7 packed"},
		{"hush.png", picture, "(forgotten).png", picture},
		{"chance.png", picture + "hush", "chance.png", picture + "hush"},
	}
	plan, text := Plan{Places: Places{Workspace: t.TempDir()}}, parse(t, "hush")
	dir := filepath.Join(plan.Workspace, "attachments", "0123")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(dir, file.name), []byte(file.content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	plan.planFiles(text)
	if err := plan.changeAttachments(text); err != nil || len(plan.OtherFiles) != 1 || filepath.Base(plan.OtherFiles[0]) != "chance.png" {
		t.Errorf("it leaves %v: %v", plan.OtherFiles, err)
	}
	for _, file := range files {
		if got, _ := os.ReadFile(filepath.Join(dir, file.newName)); string(got) != file.want {
			t.Errorf("%s holds %.40q", file.newName, got)
		}
	}
}
