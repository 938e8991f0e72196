package schedule_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

var (
	plain    = messages.Job{ID: "disk", Schedule: "@daily", Command: "df"}
	settings = &messages.Settings{
		Zone: time.UTC, Queues: map[string]messages.Queue{"herald": {}}, MCP: map[string]messages.MCPServer{"calendar": {}},
	}
)

func patched(patch string) (messages.Job, error) {
	job, err := schedule.Patch(plain, []byte(patch))
	if err != nil {
		return job, err
	}
	return schedule.CheckJob(job, settings)
}

func TestABadJobNamesItsField(t *testing.T) {
	for _, c := range []struct{ patch, field, hint string }{
		{`{"id": null}`, "id", "missing"},
		{`{"id": "a/b"}`, "id", "a-z"},
		{`{"id": ".."}`, "id", "start with"},
		{`{"schedule": "0 24 * * *"}`, "schedule", "hour"},
		{`{"timezone": "Mars/Olympus"}`, "timezone", "Asia/Seoul"},
		{`{"command": "  "}`, "prompt", "needs one of"},
		{`{"schedule": null}`, "schedule", "missing"},
		{`{"schedule": null, "hook": true, "watch": "ls"}`, "schedule", "a watch needs one"},
		{`{"hook": true, "hook_secret_env": "whsec_a+b="}`, "hook_secret_env", "never the secret"},
		{`{"hook_secret_env": "SECRET"}`, "hook_secret_env", "hook: true"},
		{`{"expect": true}`, "expect", "no action"},
		{`{"command": null, "expect": true, "hook": true}`, "expect", "runs nothing"},
		{`{"command": null, "expect": true, "schedule": "@Reboot"}`, "schedule", "when a ping is due"},
		{`{"grace": "5m"}`, "grace", "expect: true"},
		{`{"retries": 101}`, "retries", "limit"},
		{`{"prompt": "hi"}`, "command", "only one of"},
		{`{"command": "a\u0000b"}`, "command", "NUL"},
		{`{"command": null, "remind": "tea"}`, "notify", "must go somewhere"},
		{`{"command": null, "remind": "tea", "notify": false}`, "notify", "must go somewhere"},
		{`{"notify": 5}`, "notify", "chief, telegram, email, webhook, none"},
		{`{"notify_on": "sometimes"}`, "notify_on", "results, always, actionable"},
		{`{"queue": "harold"}`, "queue", "herald"},
		{`{"model": "large"}`, "model", "under models"},
		{`{"tools": ["shell"]}`, "tools", "calendar"},
		{`{"tools": ["schedule"]}`, "tools", "write"},
		{`{"tools": "write"}`, "tools", "a list"},
		{`{"timeout": 30}`, "timeout", "90s"},
		{`{"catch_up": "soon"}`, "catch_up", "not a duration"},
		{`{"paused": "yes"}`, "paused", "true or false"},
		{`{"comand": "df"}`, "comand", "no such field"},
	} {
		_, err := patched(c.patch)
		refusal, named := errors.AsType[*schedule.FieldError](err)
		if !named || refusal.Field != c.field || !strings.Contains(refusal.Problem, c.hint) || messages.RefusalOf(err) != messages.Invalid {
			t.Errorf("%s: got %v, want %s: …%s…", c.patch, err, c.field, c.hint)
		}
	}
}

func TestAJobAsPeopleTypeItEqualsAClean(t *testing.T) {
	typed, err := patched(`{"id": " Disk ", "schedule": " 0  9 * * * ", "timezone": "america/new york", "command": "a\r\nb\r\n",
		"notify": " CHIEF", "notify_on": "Always", "app": "Pippa", "tools": [" Write", "", "calendar"]}`)
	want := messages.Job{
		ID: "disk", Schedule: "0 9 * * *", Timezone: "America/New_York", Command: "a\nb",
		Notify: messages.NotifyChief, NotifyOn: messages.OnAlways, App: "pippa", Tools: []string{"write", "calendar"},
	}
	if err != nil || !reflect.DeepEqual(typed, want) {
		t.Errorf("got %+v, %v", typed, err)
	}
}

func TestPatchLeavesTheOriginalAlone(t *testing.T) {
	hour := messages.Duration(time.Hour)
	original := messages.Job{Name: "kept", CatchUp: &hour, Tools: []string{"write"}}
	job, err := schedule.Patch(original, []byte(`{"catch_up": "0s", "tools": ["remember"]}`))
	if err != nil || job.Name != "kept" || job.LateLimit() != 0 || hour.Std() != time.Hour || original.Tools[0] != "write" {
		t.Errorf("got %+v from %+v, %v", job, original, err)
	}
}

func TestASuggestedIDIsValid(t *testing.T) {
	for name, want := range map[string]messages.JobID{
		"Inbox triage!": "inbox-triage", "우편": "job", "": "df", "a b c d e": "a-b-c-d",
		strings.Repeat("x", 39) + " y": messages.JobID(strings.Repeat("x", 39)),
	} {
		job := plain
		job.Name = name
		job.ID = schedule.SuggestID(job)
		if _, err := schedule.CheckJob(job, nil); err != nil || job.ID != want {
			t.Errorf("%q: got %q, %v", name, job.ID, err)
		}
	}
}
