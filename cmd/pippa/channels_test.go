package main

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/smtptest"
	"github.com/pippa-runtime/pippa/internal/testkit/telegramtest"
	"github.com/pippa-runtime/pippa/messages"
)

func outboxOf(in *install) []messages.Delivery {
	return nodetest.Items[messages.Delivery](in.tb, in.owner, "/v1/outbox")
}

func awaitOutbox(in *install, what string, holds func([]messages.Delivery) bool) {
	nodetest.Eventually(in.tb, what, func() bool { return holds(outboxOf(in)) })
}

func awaitEmptyOutbox(in *install) {
	awaitOutbox(in, "the outbox is empty", func(unsent []messages.Delivery) bool { return len(unsent) == 0 })
}

// wantNoSecret looks for the word that every test secret holds in all that the node shows or keeps.
func wantNoSecret(in *install, shown ...string) {
	in.tb.Helper()
	metrics, err := in.owner.Open(in.tb.Context(), http.MethodGet, "/metrics", nil)
	if err != nil {
		in.tb.Fatal(err)
	}
	defer metrics.Close()
	scraped, _ := io.ReadAll(metrics)
	wantContains(in.tb, string(scraped), "pippa_sends_total{", "pippa_outbox_depth{", "pippa_outbox_oldest_age_seconds{")
	for _, text := range append(shown, string(scraped), in.serving.stderr.String(), in.run("export")) {
		if strings.Contains(text, "Secret") {
			in.tb.Errorf("a secret is in:\n%s", text)
		}
	}
}

func TestAQuestionReachesThePhoneOnceAndTheReplyReachesTheJob(t *testing.T) {
	t.Parallel()
	phone := telegramtest.New(t)
	model := modeltest.New(t, modeltest.InOrder(
		modeltest.Reply{Text: "It ends on **Friday**.\n" + `CRON_OUTCOME: {"status": "question", "summary": "1 or 5 years?"}`},
		modeltest.Reply{Text: "Renewed.\n" + `CRON_OUTCOME: {"status": "success", "summary": "Renewed"}`},
	))
	in := newInstall(t, model.Config()+fmt.Sprintf(`channels:
  telegram: {token_env: BOT_TOKEN, base_url: %q}
  push: telegram
jobs:
  - {id: dns, name: Domain, schedule: "@yearly", prompt: Check the domain., notify: telegram, push: true}
`, phone.URL))
	in.env = []string{"BOT_TOKEN=" + telegramtest.Token}
	in.serve()
	printed := regexp.MustCompile(`code=(\w{10})`)
	nodetest.Eventually(t, "the code is printed", func() bool { return printed.MatchString(in.serving.stderr.String()) })
	phone.Say("/start " + printed.FindStringSubmatch(in.serving.stderr.String())[1])
	phone.Await("Paired")

	// Telegram is away when the outcome is committed, and the node dies before it is back.
	phone.SetFault(func(telegramtest.Call) telegramtest.Fault { return telegramtest.Fault{Code: http.StatusBadGateway} })
	in.run("job", "run", "dns")
	awaitOutbox(in, "a send has failed", func(unsent []messages.Delivery) bool { return len(unsent) == 1 && unsent[0].Failures > 0 })
	wantContains(t, in.run("outbox"), "msg-2", "telegram", "Domain: It ends", "502")
	wantNoSecret(in)
	in.serving.kill()
	phone.SetFault(nil)
	in.serve()

	question := phone.Await("Domain: question\n1 or 5 years?\n\nIt ends on Friday.")
	phone.Reply(question, "Five years, please.")
	phone.Await("Domain\nNoted.")
	wantContains(t, in.run("needs"), "Nothing needs you")
	in.run("job", "run", "dns")
	phone.Await("Renewed.")
	awaitEmptyOutbox(in)
	calls := model.Requests()
	if all := phone.Received(""); len(calls) != 2 || len(all) != 4 || len(phone.Received("CRON_OUTCOME")) != 0 {
		t.Errorf("%d model calls, and the phone has %+v", len(calls), all)
	}
	wantContains(t, calls[1].LastUser(), "Five years, please.")
}

func TestAKillDuringASendRepeatsItUnderTheSameID(t *testing.T) {
	t.Parallel()
	ids := make(chan string, 10)
	var answering atomic.Bool
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		hang := !answering.Load()
		ids <- r.Header.Get("Webhook-Id")
		if hang {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(hook.Close)
	in := newInstall(t, "channels:\n  webhook: {url: "+hook.URL+"/Secret}\n"+
		"jobs:\n  - {id: news, schedule: '@yearly', command: echo Headlines, notify: webhook}\n").serve()
	in.run("job", "run", "news")
	nodetest.Eventually(t, "the send is under way", func() bool { return len(ids) == 1 })
	in.serving.kill()
	answering.Store(true)
	in.serve()
	awaitEmptyOutbox(in)
	sent := runJSON[client.List[messages.Delivery]](in, "outbox", "--sent").Items
	if first := <-ids; len(ids) != 1 || <-ids != first || len(sent) != 1 || sent[0].Attempts != 2 {
		t.Errorf("the outbox has %+v", sent)
	}
	wantNoSecret(in)
}

func TestEmailIsTestedFixedAndDelivered(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "darwin" {
		t.Skip("macOS takes trusted certificates from its keychain alone")
	}
	server, roots := smtptest.New(t, messages.StartTLS), filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate.Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	config := func(variable string) string {
		return fmt.Sprintf(`channels:
  email: {host: 127.0.0.1, port: %d, username: sam, password_env: %s, from: pippa@example.net, to: sam@example.net}
jobs:
  - {id: news, schedule: "@yearly", command: echo Headlines, notify: email}
`, server.Settings.Port, variable)
	}
	in := newInstall(t, config("OLD_PASSWORD"))
	in.env = []string{"SSL_CERT_FILE=" + roots, "OLD_PASSWORD=old-Secret", "NEW_PASSWORD=" + smtptest.Password}
	in.serve()
	wantContains(t, in.fail("channel", "test", "telegram"), "telegram: {token_env: TELEGRAM_TOKEN}")
	wantContains(t, in.fail("job", "add", "--schedule", "@daily", "--command", "true", "--notify", "webhook"), "notify", "webhook: {url:")
	explained := in.fail("channel", "test", " Email")
	wantContains(t, explained, "refused the login", "OLD_PASSWORD")

	in.run("job", "run", "news")
	in.run("job", "run", "news")
	awaitOutbox(in, "both wait", func(unsent []messages.Delivery) bool { return len(unsent) == 2 && unsent[0].Failures > 0 })
	wantContains(t, in.run("channel"), "failing since")
	wantContains(t, in.run("outbox", "show", "msg-2"), "waiting", "Headlines")
	wantContains(t, in.fail("outbox", "drop"), "--all")
	wantContains(t, in.run("outbox", "drop", "msg-2"), "dropped: 1")
	wantContains(t, in.run("outbox", "retry", "--all"), "again: 1")
	wantNoSecret(in, explained)

	in.configure(config("NEW_PASSWORD"))
	awaitEmptyOutbox(in)
	wantContains(t, in.run("channel", "test", "email"), "was sent")
	if count := len(server.Mail()); count != 2 {
		t.Errorf("the server has %d messages, want the job's and the test", count)
	}
}
