package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// firstHourDone is what the recipes assume.
const firstHourDone = `
models: {default: {api: openai, name: any, base_url: "http://127.0.0.1:1"}}
channels: {ntfy: {url: "http://127.0.0.1:1/topic"}, push: ntfy}
`

// fromManual returns the parts of a page that match, so that what it tells the owner to type is what is tried.
func fromManual(t *testing.T, page, pattern string, count int) (found []string) {
	t.Helper()
	manual, err := os.ReadFile("../../docs/" + page)
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(manual, -1) {
		found = append(found, string(match[1]))
	}
	if len(found) != count {
		t.Fatalf("%s has %d of %s, want %d: %v", page, len(found), pattern, count, err)
	}
	return found
}

func TestTheManualsConfigsLoad(t *testing.T) {
	t.Parallel()
	const block = "(?s)```yaml\n(.*?)```"
	configs := fromManual(t, "first-hour.md", block, 3)
	for _, recipe := range fromManual(t, "recipes.md", block, 5) {
		configs = append(configs, firstHourDone+recipe)
	}
	for _, config := range configs {
		in := newInstall(t, config)
		in.env = []string{"DEPLOY_SECRET=a secret", "ANTHROPIC_API_KEY=a key"}
		in.run("check")
	}
}

func TestTheFirstHoursJobsCanBeAddedAsWritten(t *testing.T) {
	t.Parallel()
	// A job is paused as it is added, so that the brief fetches nothing.
	in := newInstall(t, firstHourDone).serve()
	script := strings.Join(fromManual(t, "first-hour.md", `(?m)^(pippa job add .*)$`, 3), " --paused\n") + " --paused"
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	in.env = []string{"PATH=" + filepath.Dir(binary)}
	shell.Env = in.command().Env
	if printed, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	wantContains(t, in.run("job", "list"), "bins", "disk", "brief")
}
