package telegram

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/testkit/telegramtest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func newBot(t *testing.T, baseURL string) *Bot {
	store, err := persistence.Open("store", persistence.Options{FS: vfs.NewMem()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	settings := messages.TelegramSettings{TokenEnv: "TOKEN", ChatID: telegramtest.ChatID, BaseURL: baseURL}
	bot, err := New(settings, channel.Env{Store: store, Getenv: func(string) string { return telegramtest.Token + "\r\n" }})
	if err != nil {
		t.Fatal(err)
	}
	return bot
}

func sendText(t *testing.T, bot *Bot, body string) messages.SendResult {
	result := bot.Send(t.Context(), messages.Send{ID: "msg-1", Notice: messages.Notice{Body: body}}, "")
	if strings.Contains(result.Error, "Secret") {
		t.Errorf("the token is in %q", result.Error)
	}
	return result
}

func TestEachFailureGetsItsOutcome(t *testing.T) {
	server := telegramtest.New(t)
	bot := newBot(t, server.URL)
	for _, test := range []struct {
		fault   telegramtest.Fault
		outcome messages.SendOutcome
		says    string
	}{
		{telegramtest.Fault{Code: 400, Description: "no, " + telegramtest.Token}, messages.SendRefused, "400"},
		{telegramtest.Fault{Code: 400, Description: "Bad Request: chat not found"}, messages.SendUnreachable, "chat_id"},
		{telegramtest.Fault{Code: 401}, messages.SendUnreachable, "TOKEN"},
		{telegramtest.Fault{Code: 403}, messages.SendUnreachable, "Unblock"},
		{telegramtest.Fault{Code: 429, RetryAfter: 3000}, messages.SendUnreachable, "429"},
		{telegramtest.Fault{Code: 500}, messages.SendRetry, "500"},
		{telegramtest.Fault{Code: 504}, messages.SendUncertain, "504"},
		{telegramtest.Fault{Lose: true}, messages.SendUncertain, "no word"},
	} {
		server.SetFault(func(telegramtest.Call) telegramtest.Fault { return test.fault })
		got := sendText(t, bot, "hello")
		if got.Outcome != test.outcome || !strings.Contains(got.Error, test.says) || got.RetryAfter.Seconds() != float64(test.fault.RetryAfter) {
			t.Errorf("%+v gave %+v", test.fault, got)
		}
	}
}

func TestAServerThatIsDownHasNotTakenTheMessage(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<html>", http.StatusBadGateway)
	}))
	bot := newBot(t, proxy.URL)
	if got := sendText(t, bot, "hello"); got.Outcome != messages.SendUnreachable || !strings.Contains(got.Error, "502") {
		t.Errorf("a proxy's error page gave %+v", got)
	}
	proxy.Close()
	if got := sendText(t, newBot(t, proxy.URL), "hello"); got.Outcome != messages.SendUnreachable {
		t.Errorf("a closed port gave %+v", got)
	}
}

func TestRefusedFormattingFallsBackToPlainText(t *testing.T) {
	server := telegramtest.New(t)
	server.SetFault(func(call telegramtest.Call) (fault telegramtest.Fault) {
		if call.Form["entities"] != "" {
			fault.Code = http.StatusBadRequest
		}
		return fault
	})
	if got := sendText(t, newBot(t, server.URL), "[docs](https://example.net)"); got.Outcome != messages.SendSent {
		t.Fatalf("got %+v", got)
	}
	server.Await("docs\nhttps://example.net")
}

func TestABadTokenIsNotQuoted(t *testing.T) {
	_, err := New(messages.TelegramSettings{TokenEnv: "TOKEN"}, channel.Env{Getenv: func(string) string { return "my Secret" }})
	if err == nil || strings.Contains(err.Error(), "Secret") || !strings.Contains(err.Error(), "TOKEN") {
		t.Errorf("got %v", err)
	}
}

// heldNode passes the doorway's turns to the test, which answers when it likes.
type heldNode chan *messages.SubmitTurn

func (n heldNode) Send(_ messages.Address, message any) {
	if turn, ok := message.(*messages.SubmitTurn); ok {
		n <- turn
	}
}

func listenWith(t *testing.T, server *telegramtest.Server, timeout time.Duration) (node heldNode, stop func()) {
	bot, node := newBot(t, server.URL), make(heldNode, 10)
	ctx, cancel := context.WithCancel(t.Context())
	var listening sync.WaitGroup
	listening.Go(func() { bot.listen(ctx, node, slog.New(slog.DiscardHandler), timeout) })
	t.Cleanup(listening.Wait)
	return node, func() { cancel(); listening.Wait() }
}

func (n heldNode) next(t *testing.T) *messages.SubmitTurn {
	t.Helper()
	select {
	case turn := <-n:
		return turn
	case <-time.After(time.Minute):
		t.Fatal("no turn came")
		return nil
	}
}

func TestAnUpdateIsConfirmedOnlyOnceItIsStored(t *testing.T) {
	server := telegramtest.New(t)
	server.Say("hello")
	node, stop := listenWith(t, server, time.Minute)
	unanswered := node.next(t)
	stop()

	node, _ = listenWith(t, server, time.Minute)
	again := node.next(t)
	if again.Spec.ID != unanswered.Spec.ID || again.Spec.ID != "owner:telegram-4242-5001" {
		t.Errorf("the turn was %s and is now %s", unanswered.Spec.ID, again.Spec.ID)
	}
	again.Answer(messages.Turn{})
	server.AwaitConfirmed()
}

func TestAPollThatHangsIsReplaced(t *testing.T) {
	t.Parallel()
	server, hung := telegramtest.New(t), false
	server.SetFault(func(call telegramtest.Call) (fault telegramtest.Fault) {
		if call.Method == "getUpdates" && !hung {
			hung, fault.Hang = true, true
		}
		return fault
	})
	server.Say("hello")
	if node, _ := listenWith(t, server, time.Second); node.next(t).Spec.Text != "hello" {
		t.Error("another turn came")
	}
}

// After a silent week Telegram's ids start again anywhere.
func TestAnOffsetIsNotKeptOnceItIsConfirmed(t *testing.T) {
	t.Parallel()
	server := telegramtest.New(t)
	server.Say("high")
	node, _ := listenWith(t, server, time.Second)
	node.next(t).Answer(messages.Turn{})
	server.AwaitConfirmed()
	if server.AwaitCall("getUpdates", len(server.Calls("getUpdates"))+1).Form["offset"] != "" {
		t.Error("the next poll still had the old offset, which would swallow a lower id")
	}
}
