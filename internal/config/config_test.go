package config

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/messages"
)

func parseText(text string) (*messages.Settings, error) {
	settings, _, err := parse("/data/pippa.yaml", []byte(text), Options{DataDir: "/data"}, containsByName)
	return settings, err
}

func mustParse(t testing.TB, text string) *messages.Settings {
	t.Helper()
	settings, err := parseText(text)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func fullConfig(t *testing.T) string {
	t.Helper()
	t.Setenv("HOME", "/home/sam")
	text, err := os.ReadFile("testdata/full.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestEveryKeyIsRead(t *testing.T) {
	got := mustParse(t, fullConfig(t))
	minutes := func(n int) messages.Duration { return messages.Duration(time.Duration(n) * time.Minute) }
	same(t, "zone", got.Zone.String(), "Asia/Seoul")
	same(t, "settings", got, &messages.Settings{
		Owner: "Sam", Zone: got.Zone, Listen: "127.0.0.1:7477", BaseURL: "https://pippa.example.net", Workspace: "/home/sam/pippa",
		Models: map[string]messages.Model{
			"default": {
				Entry: "default", API: "openai", BaseURL: "http://127.0.0.1:11434/v1", Name: "qwen3:8b",
				APIKeyEnv: "OPENAI_API_KEY", ContextTokens: 32000, Fallback: "spare",
			},
			"spare": {
				Entry: "spare", API: "anthropic", BaseURL: "https://api.anthropic.com", Name: "claude-sonnet-4-5",
				APIKeyEnv: "ANTHROPIC_API_KEY", ContextTokens: 200000, MaxOutputTokens: 2000,
			},
		},
		Routing:                messages.Routing{Master: "default", Jobs: "default", Coop: "default"},
		BackgroundTokensPerDay: new(2000000), Shell: true, TurnTimeout: minutes(5), KeepOutput: minutes(90 * 24 * 60), MaxConcurrentRuns: 8,
		MaxConcurrentAsks: 4, StormLines: 7,
		Channels: messages.Channels{
			Telegram: &messages.TelegramSettings{TokenEnv: "TELEGRAM_TOKEN", ChatID: 1234, BaseURL: "https://api.telegram.org"},
			Email: &messages.EmailSettings{
				Host: "smtp.example.net", Port: 587, TLS: "starttls", Username: "sam",
				PasswordEnv: "SMTP_PASSWORD", From: "pippa@example.net", To: "sam@example.net",
			},
			Webhook: &messages.WebhookSettings{URL: "https://hooks.example.net/pippa", SecretEnv: "HOOK_SECRET"},
			Push:    "telegram", QuietHours: &messages.QuietHours{From: 23 * 60, Until: 7 * 60},
		},
		Queues: map[string]messages.Queue{
			"herald":  {Name: "herald", URL: "http://127.0.0.1:8101/drafts"},
			"journal": {Name: "journal", Dir: "/home/sam/pippa/drafts/journal"},
		},
		MCP: map[string]messages.MCPServer{
			"calendar": {Command: []string{"calendar-mcp"}, Env: []string{"HOOK_SECRET"}},
			"notes":    {URL: "http://127.0.0.1:8102/mcp", TokenEnv: "HOOK_SECRET"},
		},
		Coop: messages.CoopSettings{Tick: messages.Duration(5 * time.Second), Silence: minutes(30), EnvelopeTTL: minutes(10), WakesPerDay: 96},
		Jobs: []messages.Job{{
			ID: "inbox", Name: "Inbox triage", Schedule: "0 * * * *", Timezone: "Asia/Seoul", Prompt: "Look through the new mail.",
			Precheck: "ls mail/new", Notify: "telegram", NotifyOn: "results", ChiefReport: "actionable", App: "pippa", Queue: "herald",
			Timeout: minutes(10), CatchUp: new(minutes(60)), Model: "default", Tools: []string{"write", "calendar"},
		}},
		SecretEnv: []string{"ANTHROPIC_API_KEY", "HOOK_SECRET", "OPENAI_API_KEY", "SMTP_PASSWORD", "TELEGRAM_TOKEN"},
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := fullConfig(t)
	want := mustParse(t, clean)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           wide,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"trailing spaces":  strings.ReplaceAll(clean, "\n", "  \n"),
		"trailing tabs":    strings.ReplaceAll(clean, "\n", "\t\n"),
		"blank lines":      strings.ReplaceAll(clean, "\n", "\n\n  \n"),
		"tab after colon":  strings.ReplaceAll(clean, ": ", ":\t"),
		"space at colon":   strings.ReplaceAll(clean, ": ", " :  "),
		"no last newline":  strings.TrimSpace(clean),
		"document markers": "%YAML 1.2\n---\n" + clean + "...\n",
		"capital keys":     regexp.MustCompile(`\w+:\s`).ReplaceAllStringFunc(clean, strings.ToUpper),
		"capital values": regexp.MustCompile(`: (openai|starttls|telegram|results|actionable|true|false|default|herald|10m)\b`).
			ReplaceAllStringFunc(clean, strings.ToUpper),
	} {
		got, err := parseText(text)
		same(t, name, []any{got, err}, []any{want, nil})
	}
}

const aJob = "jobs:\n  - id: a\n    schedule: '@daily'\n"

func TestScalarsStayAsTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"true": "true", "007": "007", "1.10": "1.10", "cut -d'\t' -f1": "cut -d'\t' -f1", "a\tb": "a\tb",
		"|\n      a\n      \tb # c": "a\n\tb # c", ">-\n      a\n      b": "a b", `"a: b"`: "a: b",
	} {
		same(t, typed, mustParse(t, aJob+"    command: "+typed+"\n").Jobs[0].Command, want)
	}
}

func TestEverySpellingOfTheOptOutIsNone(t *testing.T) {
	for _, typed := range []string{"", "null", "~", "None", "false", "''", "'  '", "'null'"} {
		same(t, typed, mustParse(t, aJob+"    notify: "+typed+"\n    command: x").Jobs[0].Notify, messages.NotifyNone)
	}
	same(t, "missing", mustParse(t, aJob+"    command: x").Jobs[0].Notify, messages.Notify(""))
}

func TestAnchorsShareSettings(t *testing.T) {
	jobs := mustParse(t, "jobs:\n  - &base {id: a, schedule: '@daily', command: one, notify: chief}\n  - <<: *base\n    id: b\n    command: two\n").Jobs
	same(t, "merged job", []any{jobs[1].ID, jobs[1].Command, jobs[1].Notify}, []any{messages.JobID("b"), "two", messages.NotifyChief})
}

func TestErrorsNameLineAndCause(t *testing.T) {
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{"owner: Sam\ntimzone: UTC", 2, `nearest known key is "timezone"`},
		{"# a\r\n# b\r\nshel: true\r\n", 3, `nearest known key is "shell"`},
		{"channels:\n  telegram:\n    token: 123:hunter2", 3, `nearest known key is "token_env"`},
		{"channels:\n  telegram:\n    token_env: 123:hunter2", 3, "name of an environment variable"},
		{"channels:\n  webhook: {url: example.net/hunter2}", 2, "http://"},
		{"channels:\n  webhook:\n    url: 'http://example.net/hunter2\n", 3, "quote"},
		{"public_url: https://sam:hunter2@example.net", 1, "password"},
		{"models:\n  default: {name: m, api_key: hunter2}", 2, `nearest known key is "api_key_env"`},
		{"models:\n  default: {name: m, provider: ollama}", 2, `unknown key "provider" (known here: api,`},
		{"models:\n  default: {name: m, api_key_env: gsk_hunter2Xq7hunter2Xq7hunter2Xq7hunter2}", 2, "never the secret itself"},
		{"owner: a\nOwner: b", 2, "already set on line 1"},
		{"owner: a\n---\nshell: true", 3, "second document"},
		{"jobs:\n\t- id: a", 2, "tab"},
		{"coop:\n\u00a0\u00a0tick: 5s", 2, "space"},
		{"owner:\u00a0 Sam\nshell: true", 1, "non-breaking"},
		{"```yaml\nowner: Sam\n```", 1, "Markdown fence"},
		{"jobs:\n  - id: a\n    schedule: '@daily'\n    command: x\n    notify: email", 5, "channels: {email: {host:"},
		{"jobs:\n  - id: a\n    schedule: */5 * * * *", 3, "quotes"},
		{"jobs:\n  - id: a\n    schedule: * * * * *\n    command: x", 3, "quotes"},
		{"jobs:\n  - id: a\n    schedule: @daily", 3, "quotes"},
		{aJob + "    prompt: Say this: hi", 4, "quotes"},
		{aJob + "    command: ! test -f x", 4, "quotes"},
		{aJob + "    command: [ -f x ]", 4, "quotes"},
		{aJob + "    command: x\n    timeout: 10", 5, "not a duration"},
		{aJob + "    command: x\n    paused: maybe", 5, "true or false"},
		{aJob + "    command: x\n" + aJob[6:] + "    command: y", 5, "job on line 2"},
		{aJob + "    command: x\n    notify: true", 5, "chief, telegram"},
		{aJob + "    prompt: x\n    queue: herald", 5, "not defined"},
		{"jobs:\n  - id: a\n    command: x\n    schedule: 0 25 * * *", 4, "hour"},
		{"jobs:\n  - command: x", 2, "id: it is missing"},
		{"jobs:\n  a: b", 1, "takes a list"},
		{"owner:Sam", 1, "space after the colon"},
		{"owner: Sam\n\x00\x00\x00", 2, "damaged"},
		{"\x00\x00\x00\x00", 1, "damaged"},
		{"owner: Ren\xe9", 1, "UTF-8"},
		{"timezone: Mars/Olympus", 1, "Mars/Olympus"},
		{"listen: 7477", 1, "host and a port"},
		{"models: {default: {name: m, price: {input: $3, output: 15}}}", 1, "no currency sign"},
		{"models: {default: {name: m, price: {input: NaN, output: 15}}}", 1, "write a number"},
		{"models: {default: {name: m, price: {input: 3}}}", 1, "price needs output"},
		{"models: {default: {name: m, price: 3}}", 1, "a million tokens"},
		{"budget: {background_tokens_per_day: 2M}", 1, "whole number"},
		{"max_concurrent_runs: 0", 1, "from 1 to"},
		{"models:\n  default:\n    api: gemini", 3, "anthropic or ollama"},
		{"models:\n  default:\n    api: openai", 2, "needs name"},
		{"models:\n  default:\n    name: a\n    fallback: b", 4, "not under models"},
		{"models:\n  default:\n    name: a\n    fallback: default", 4, "own fallback"},
		{"\nrouting: {jobs: cheap}", 2, "no models section"},
		{"channels:\n  push: email", 2, "not configured"},
		{"channels:\n  quiet_hours: 11pm-7am", 2, "24-hour"},
		{"queues:\n  a: {}", 2, "either url or dir"},
		{"mcp:\n  a: {command: one two}", 2, "takes a list"},
		{"\nworkspace: /data", 2, "owner.key"},
		{"workspace: /", 1, "tools must not reach"},
		{"workspace: store/x", 1, "inside the store"},
	} {
		_, err := parseText(c.text)
		got := fmt.Sprint(err)
		if !strings.Contains(got, fmt.Sprintf("line %d: ", c.line)) || !strings.Contains(got, c.cause) ||
			strings.Contains(got, "hunter2") || strings.Contains(got, "\n") {
			t.Errorf("%q: got %q, want line %d and %q on one line, with no secret", c.text, got, c.line, c.cause)
		}
	}
}

func manyJobs(count int) string {
	var text strings.Builder
	text.WriteString("jobs:\n")
	for i := range count {
		fmt.Fprintf(&text, "  - id: j%d\n    schedule: 0 9 * * *\n    command: x\n", i)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	t.Parallel()
	bomb, keys := "a0: &a0 [x, x, x, x, x, x, x, x]\n", ""
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	for i := range 1001 {
		keys += fmt.Sprintf("k%d: 1\n", i)
	}
	for _, c := range [][2]string{
		{bomb, "aliases"},
		{keys, "more keys"},
		{"a: {" + strings.Repeat("k,", 2000) + "}", "more keys"},
		{"jobs:\n" + strings.Repeat("-\n", 4<<20-9), "empty entries"},
		{"jobs:\n" + strings.Repeat("- a: # none\n", 30_000), "empty entries"},
		{"jobs: [" + strings.Repeat("{a: },", 30_000) + "]", "empty entries"},
		{strings.Repeat("[", 50_000), "nested"},
		{strings.Repeat("- ", 50_000), "nested"},
		{strings.Repeat("k", 1000) + ": 1", "longer"},
		{strings.Repeat("#", textfile.MaxBytes+1), "8 MiB"},
		{manyJobs(maxJobs + 1), "limit of 10000"},
	} {
		if _, err := parseText(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want %q", err, c[1])
		}
	}
	same(t, "jobs at the limit", len(mustParse(t, manyJobs(maxJobs)).Jobs), maxJobs)
}

func BenchmarkParse(b *testing.B) {
	for _, count := range []int{1000, maxJobs} {
		text := manyJobs(count)
		b.Run(fmt.Sprint(count, "jobs"), func(b *testing.B) {
			for b.Loop() {
				mustParse(b, text)
			}
		})
	}
}

func TestAModelsDialectAndAddress(t *testing.T) {
	t.Setenv("OLLAMA_HOST", "box")
	const azure = "https://box/openai/deployments/d?api-version=2024-10-21"
	for keys, want := range map[string]string{
		"api: openai":               "responses https://api.openai.com/v1",
		"api: Ollama":               "ollama http://box:11434",
		`base_url: "http://box/v1"`: "openai http://box/v1",
		`base_url: "` + azure + `"`: "openai " + azure,
	} {
		settings, _, err := parse("pippa.yaml", []byte("models: {default: {name: m, "+keys+"}}"), Options{DataDir: "/data"}, containsByName)
		if err != nil {
			t.Fatal(err)
		}
		model := settings.Models[messages.DefaultModel]
		same(t, keys, string(model.API)+" "+model.BaseURL, want)
	}
}

func TestModelFlag(t *testing.T) {
	for _, c := range []struct{ flag, variable, value, baseURL, keyEnv string }{
		{"openai/gpt-5", "OPENAI_BASE_URL", "", "https://api.openai.com/v1", "OPENAI_API_KEY"},
		{"openai/org/m", "OPENAI_BASE_URL", "http://127.0.0.1:9/v1/", "http://127.0.0.1:9/v1", ""},
		{"Anthropic/c", "ANTHROPIC_BASE_URL", "http://127.0.0.1:9", "http://127.0.0.1:9", "ANTHROPIC_API_KEY"},
		{"ollama/qwen3:8b", "OLLAMA_HOST", "", "http://127.0.0.1:11434", ""},
		{"ollama/q", "OLLAMA_HOST", "box", "http://box:11434", ""},
		{"ollama/q", "OLLAMA_HOST", ":9", "http://127.0.0.1:9", ""},
		{"ollama/q", "OLLAMA_HOST", "https://box/", "https://box", ""},
		{"ollama/q", "OLLAMA_HOST", "::1", "http://[::1]:11434", ""},
		{"ollama/q", "OLLAMA_HOST", "[::1]:9", "http://[::1]:9", ""},
		{"ollama/q", "OLLAMA_HOST", ` "0.0.0.0" `, "http://127.0.0.1:11434", ""},
		{"ollama/q", "OLLAMA_HOST", "box/llm/", "http://box:11434/llm", ""},
	} {
		t.Setenv("OPENAI_API_KEY", "")
		t.Setenv("ANTHROPIC_API_KEY", "set")
		t.Setenv(c.variable, c.value)
		settings, _, err := parse("pippa.yaml", nil, Options{DataDir: "/data", Model: c.flag}, containsByName)
		if err != nil {
			t.Fatal(err)
		}
		model := settings.Models[messages.DefaultModel]
		_, name, _ := strings.Cut(c.flag, "/")
		same(t, c.flag, []string{model.Name, model.BaseURL, model.APIKeyEnv}, []string{name, c.baseURL, c.keyEnv})
	}
	for _, flag := range []string{"gpt-5", "gemini/pro", "ollama/"} {
		if _, _, err := parse("pippa.yaml", nil, Options{Model: flag}, containsByName); err == nil || !strings.Contains(err.Error(), "ollama/NAME") {
			t.Errorf("%s: got %v", flag, err)
		}
	}
}

func TestWorkspaceThatLinksToTheDataIsRefused(t *testing.T) {
	data := t.TempDir()
	path := filepath.Join(data, "pippa.yaml")
	if err := WriteStarter(path); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Dir(data), filepath.Join(data, "workspace")); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Load(path, Options{DataDir: data}); err == nil || !strings.Contains(err.Error(), "tools must not reach") {
		t.Errorf("got %v", err)
	}
}

func TestStarterFailsOnlyOnAFullDiskAndKeepsAnExistingFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "pippa.yaml")
	if err := WriteStarter(path); err != nil {
		t.Fatal(err)
	}
	settings, warnings, err := Load(path, Options{DataDir: dir})
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	for used, fails := range map[int]bool{7: false, 94: false, 95: true, 100: true} {
		df := fmt.Sprintf("df() { echo header; echo 'map auto_home 100 50 50 %d%% /Volumes/My Disk'; }\n", used)
		output, err := exec.Command("sh", "-c", df+settings.Jobs[0].Command).CombinedOutput()
		if (err != nil) != fails || !strings.Contains(string(output), fmt.Sprintf(" %d%% full", used)) {
			t.Errorf("at %d%%: %v, %s", used, err, output)
		}
	}
	if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	err = WriteStarter(path)
	kept, _ := os.ReadFile(path)
	same(t, "an existing file", []any{string(kept), err}, []any{"mine", nil})
}

func BenchmarkRefusal(b *testing.B) {
	for name, text := range map[string]string{
		"400KB of empty entries": strings.Repeat("-\n", 200_000),
		"8MiB of empty entries":  strings.Repeat("-\n", textfile.MaxBytes/2),
		"8MiB of tiny entries":   strings.Repeat("- a\n", textfile.MaxBytes/4),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := parseText(text); err == nil {
					b.Fatal("it was taken")
				}
			}
		})
	}
}
