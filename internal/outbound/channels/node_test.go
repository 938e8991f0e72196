package channels_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/telegramtest"
	"github.com/pippa-runtime/pippa/messages"
)

const otherToken = "17:another_Secret"

func TestMain(m *testing.M) {
	if os.Setenv("BOT_TOKEN", telegramtest.Token) != nil || os.Setenv("OTHER_TOKEN", otherToken) != nil {
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// owner is a node, its model, and the phone that talks to it.
type owner struct {
	*nodetest.Node
	t      *testing.T
	model  *modeltest.Server
	phone  *telegramtest.Server
	config string
}

var pairedChat = fmt.Sprintf(", chat_id: %d", telegramtest.ChatID)

func newOwner(t *testing.T, script modeltest.Script, chat, more string) *owner {
	t.Parallel()
	o := &owner{t: t, model: modeltest.New(t, script), phone: telegramtest.New(t)}
	o.config = o.model.Config() + fmt.Sprintf("channels:\n  telegram: {token_env: BOT_TOKEN, base_url: %q%s}\n  push: telegram\n",
		o.phone.URL, chat) + more
	o.Node = nodetest.Start(t, o.config)
	return o
}

func echo(request modeltest.Request) modeltest.Reply {
	return modeltest.Reply{Text: fmt.Sprintf("Answer **%d**", request.Number)}
}

func (o *owner) runJob(id string) messages.Run {
	return nodetest.Call[messages.Run](o.t, o.Owner, "POST", "/v1/jobs/"+id+"/run?wait=true", nil)
}

func (o *owner) needs() []messages.Need {
	return nodetest.Items[messages.Need](o.t, o.Owner, "/v1/attention")
}

// wantPhone waits until nothing more is on its way, and counts the messages.
func (o *owner) wantPhone(count int) {
	o.t.Helper()
	o.phone.AwaitConfirmed()
	nodetest.Eventually(o.t, "the outbox is empty", func() bool {
		return len(nodetest.Items[messages.Delivery](o.t, o.Owner, "/v1/outbox")) == 0
	})
	if got := o.phone.Received(""); len(got) != count {
		o.t.Errorf("the phone has %d messages, want %d: %+v", len(got), count, got)
	}
}

func TestAMessageIsOneTurnAndItsAnswerGoesBack(t *testing.T) {
	typed := make(chan struct{})
	o := newOwner(t, func(request modeltest.Request) modeltest.Reply {
		select {
		case <-typed:
		case <-request.Done:
		}
		return echo(request)
	}, pairedChat, "")
	o.phone.Write(gotgbot.Message{Text: "a stranger", Chat: gotgbot.Chat{Id: 99, Type: "private"}})
	update := o.phone.Say("hello")
	o.phone.AwaitCall("sendChatAction", 1)
	close(typed)
	if answer := o.phone.Await("Answer 1"); len(answer.Entities) != 1 || answer.Entities[0].Type != "bold" {
		t.Errorf("the answer is not formatted: %+v", answer)
	}
	o.wantPhone(1)
	o.Restart()
	o.phone.Push(update)
	o.wantPhone(1)
	rows := nodetest.Items[messages.Row](t, o.Owner, "/v1/conversations/master/rows")
	if len(rows) != 2 || rows[0].Text != "hello" || rows[0].Doorway.Source != messages.ViaTelegram {
		t.Errorf("rows: %+v", rows)
	}
}

func TestOnlyTheCodeInAPrivateChatPairs(t *testing.T) {
	o := newOwner(t, echo, "", "jobs:\n- {id: tea, schedule: '@yearly', remind: Tea time, notify: telegram}\n")
	o.runJob("tea")
	_, err := client.Post[any](t.Context(), o.Owner, "/v1/channels/telegram/test", nil)
	_, code, found := strings.Cut(fmt.Sprint(err), "this code: ")
	if !found {
		t.Fatalf("the test of an unpaired bot said: %v", err)
	}
	o.phone.Write(gotgbot.Message{Text: "WRONGCODE2", Chat: gotgbot.Chat{Id: 98, Type: "private"}})
	o.phone.Write(gotgbot.Message{Text: code, Chat: gotgbot.Chat{Id: -5, Type: "group"}})
	o.phone.Say(" " + strings.ToLower(code) + "\n")
	o.phone.Write(gotgbot.Message{Text: code, Chat: gotgbot.Chat{Id: 99, Type: "private"}})
	o.phone.Await("Paired")
	o.phone.Await("Tea time")
	o.wantPhone(2)
	o.Restart()
	o.phone.Say("hello")
	o.phone.Await("Answer 1")
}

func TestABotWithLowerUpdateIDsIsAnswered(t *testing.T) {
	o := newOwner(t, echo, pairedChat, "")
	o.phone.Swap(telegramtest.Token)
	o.phone.Say("first")
	o.phone.Say("/help")
	o.phone.Await("Answer 1")
	o.wantPhone(2)
	o.phone.Swap(otherToken)
	o.Configure(strings.Replace(o.config, "BOT_TOKEN", "OTHER_TOKEN", 1))
	o.phone.Say("second")
	o.phone.Say("third")
	o.phone.Await("Answer 3")
}

func TestWhatCannotBeReadGetsOneLine(t *testing.T) {
	o := newOwner(t, echo, pairedChat, "")
	voice := o.phone.Write(gotgbot.Message{Voice: &gotgbot.Voice{}})
	o.phone.Write(gotgbot.Message{Sticker: &gotgbot.Sticker{}})
	for range 3 {
		o.phone.Write(gotgbot.Message{Photo: []gotgbot.PhotoSize{{}}, MediaGroupId: "album"})
	}
	o.phone.Await("cannot read a voice")
	o.phone.Await("cannot read a sticker")
	o.phone.Push(voice)
	o.wantPhone(3)
	if calls := len(o.model.Requests()); calls != 0 {
		t.Errorf("the model was called %d times", calls)
	}
}

func TestStopCancelsALongTurn(t *testing.T) {
	o := newOwner(t, modeltest.InOrder(modeltest.Reply{Hang: true}, modeltest.Reply{Text: "Back again"}), pairedChat, "")
	long := o.phone.Say("think for ever")
	nodetest.Eventually(t, "the model is called", func() bool { return len(o.model.Requests()) == 1 })
	o.phone.Say("/Stop@pippa_bot")
	o.phone.Say("hello")
	o.phone.Await("Back again")
	o.wantPhone(2)
	path := fmt.Sprintf("/v1/turns/owner:telegram-4242-%d", long.UpdateId)
	if turn := nodetest.Call[messages.Turn](t, o.Owner, "GET", path, nil); turn.State != messages.TurnCancelled {
		t.Errorf("the turn is %s", turn.State)
	}
	o.phone.Say("/stop")
	o.phone.Await("Nothing is running")
}

func TestButtonsAcknowledgeAnItem(t *testing.T) {
	o := newOwner(t, echo, pairedChat, "")
	nodetest.Call[any](t, o.Owner, "POST", "/v1/reports", map[string]string{"name": "Backup", "status": "failed", "summary": "Disk full"})
	pushed := o.phone.Await("Backup: failed\nDisk full\nopen")
	o.phone.Say("/needs")
	o.wantPhone(2)

	forged := o.phone.Received("Disk full")[1]
	forged.ReplyMarkup.InlineKeyboard[0][0].CallbackData = "ack:msg-1:another-store"
	if said := o.phone.Press(forged, "Acknowledge"); !strings.Contains(said, "too old") || len(o.needs()) != 1 {
		t.Errorf("a button from another store: %q", said)
	}
	if said := o.phone.Press(pushed, "Acknowledge"); said != "Acknowledged." || len(o.needs()) != 0 {
		t.Errorf("the press: %q", said)
	}
	o.phone.Say("/needs")
	o.phone.Await("Nothing needs you")
}

func TestButtonsApproveOrDeclineACall(t *testing.T) {
	o := newOwner(t, modeltest.InOrder(
		modeltest.Call("shell", `{"command":"echo one$((1+1))"}`), modeltest.Call("shell", `{"command":"echo two$((1+1))"}`),
		modeltest.Reply{Text: "Finished"},
	), pairedChat, "shell: true\n")
	o.phone.Say("run both")
	first := o.phone.Await("echo one")
	o.phone.Press(first, "Approve")
	second := o.phone.Await("echo two")
	if said := o.phone.Press(first, "Approve"); !strings.Contains(said, "no longer") {
		t.Errorf("a second press: %q", said)
	}
	o.phone.Press(second, "Decline")
	o.phone.Await("Finished")
	if told := string(o.model.Requests()[2].Body); !strings.Contains(told, "one2") || strings.Contains(told, "two2") {
		t.Errorf("the model was told: %s", told)
	}
}

func TestAReplyToAJobsMessageNamesItsRun(t *testing.T) {
	o := newOwner(t, echo, pairedChat, "jobs:\n- {id: news, schedule: '@yearly', command: echo Headlines, notify: telegram}\n"+
		"- {id: tea, schedule: '@yearly', remind: Tea time, notify: telegram}\n")
	yesterday, _, reminder := o.runJob("news"), o.runJob("news"), o.runJob("tea")
	o.wantPhone(3)
	o.Restart()
	// Telegram quotes the message in full. With no quote the record must do, and with no record the quote.
	unquoted, unrecorded := gotgbot.Message{MessageId: o.phone.Await("Headlines").MessageId}, o.phone.Await("Headlines")
	unrecorded.MessageId = 999
	for i, reply := range []struct {
		to  gotgbot.Message
		run messages.RunID
	}{{unquoted, yesterday.ID}, {unrecorded, yesterday.ID}, {o.phone.Await("Tea time"), reminder.ID}} {
		o.phone.Reply(reply.to, fmt.Sprint("tell me more ", i))
		o.phone.Await(fmt.Sprint("Answer ", i+1))
		rows := nodetest.Items[messages.Row](t, o.Owner, "/v1/conversations/master/rows")
		if told := o.model.Requests()[i].LastUser(); rows[len(rows)-2].Run != reply.run || !strings.Contains(told, string(reply.run)) {
			t.Errorf("reply %d is not about %s: %s", i, reply.run, told)
		}
	}
}

func TestALongMessageResumesAtThePartThatWasLimited(t *testing.T) {
	long := strings.Repeat("😀", 5000) + "Map<string>"
	o := newOwner(t, modeltest.Say(long), pairedChat, "")
	sends := 0
	o.phone.SetFault(func(call telegramtest.Call) (fault telegramtest.Fault) {
		if call.Method != "sendMessage" {
			return fault
		}
		sends++
		if sends == 2 {
			fault = telegramtest.Fault{Code: 429, RetryAfter: 3}
		}
		return fault
	})
	o.phone.Say("emoji, please")
	o.phone.Await("Map<string>")
	o.wantPhone(3)
	var whole strings.Builder
	for _, part := range o.phone.Received("") {
		whole.WriteString(part.Text)
	}
	calls := o.phone.Calls("sendMessage")
	if waited := calls[2].At.Sub(calls[1].At); whole.String() != long || waited.Seconds() < 3 {
		t.Errorf("after a wait of %s, %d of %d bytes arrived", waited, whole.Len(), len(long))
	}
}

func TestARefusedMessageBlocksNothingAndItsJobRunsOnce(t *testing.T) {
	o := newOwner(t, modeltest.Say("Cursed\nCRON_OUTCOME: {\"status\": \"success\"}"), pairedChat, "jobs:\n- {id: bad, schedule: '@yearly', prompt: Go, notify: telegram}\n"+
		"- {id: good, schedule: '@yearly', command: echo Fine, notify: telegram}\n")
	o.phone.SetFault(func(call telegramtest.Call) (fault telegramtest.Fault) {
		if strings.Contains(call.Form["text"], "Cursed") {
			fault.Code = 400
		}
		return fault
	})
	o.runJob("bad")
	o.runJob("good")
	o.phone.Await("Fine")
	if stuck := nodetest.Items[messages.Delivery](t, o.Owner, "/v1/outbox"); stuck[0].State != messages.DeliveryUndeliverable {
		t.Fatalf("the outbox: %+v", stuck)
	}
	o.phone.SetFault(nil)
	nodetest.Call[any](t, o.Owner, "POST", "/v1/outbox/msg-1/retry", nil)
	o.phone.Await("Cursed")
	if calls := len(o.model.Requests()); calls != 1 {
		t.Errorf("the model ran %d times", calls)
	}
}

func TestAnotherPollerIsExplained(t *testing.T) {
	o := newOwner(t, echo, pairedChat, "")
	o.phone.SetFault(func(call telegramtest.Call) (fault telegramtest.Fault) {
		if call.Method == "getUpdates" {
			fault.Code = 409
		}
		return fault
	})
	o.Restart()
	nodetest.Eventually(t, "the test names the other poller", func() bool {
		_, err := client.Post[any](t.Context(), o.Owner, "/v1/channels/telegram/test", nil)
		return strings.Contains(fmt.Sprint(err), "another program polls this bot")
	})
}
