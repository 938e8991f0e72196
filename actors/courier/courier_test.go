package courier_test

import (
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func TestAnOutageKeepsTheOrderAndHoldsUpNoOtherChannel(t *testing.T) {
	r := newRig(t, func(send messages.Send) messages.SendResult {
		if send.Notice.Channel == messages.Telegram {
			return always(messages.SendUnreachable)(send)
		}
		return always(messages.SendSent)(send)
	})
	r.results("a", "b", "c")
	r.hand(messages.Webhook, messages.NoticeResult, "hook")
	r.wantArrived("hook")
	r.Pass(time.Hour)
	if first := r.attempts[2].at.Sub(noon); first > 5*time.Second {
		t.Errorf("the first retry came after %s", first)
	}
	if count := len(r.attempts); count > 25 {
		t.Errorf("%d attempts in an hour is no back-off", count)
	}
	r.answer = always(messages.SendSent)
	r.Pass(5 * time.Minute)
	r.wantArrived("hook", "a", "b", "c")
	r.wantEnded("msg-3", messages.DeliverySent)
}

func TestRetryAfterOnPartTwoOutlastsACrashAndResumesThere(t *testing.T) {
	limited := false
	r := newRig(t, func(send messages.Send) messages.SendResult {
		if send.Part == 1 && !limited {
			limited = true
			return messages.SendResult{Outcome: messages.SendUnreachable, Parts: 3, RetryAfter: time.Hour}
		}
		return messages.SendResult{Outcome: messages.SendSent, Parts: 3}
	})
	r.results("long")
	r.Pass(30 * time.Minute)
	r.crash()
	_, err := ask(r, &messages.RetryDeliveries{})
	r.must(err)
	r.Pass(29 * time.Minute)
	r.wantArrived("long")
	r.Pass(time.Minute)
	r.wantArrived("long", "long#2", "long#3")
}

func TestARefusedMessageStaysVisibleAndCanBeRetried(t *testing.T) {
	r := newRig(t, only("bad", messages.SendRefused))
	r.results("bad", "next")
	r.wantArrived("next")
	if d := r.wantEnded("msg-1", messages.DeliveryUndeliverable); d.Attempts != 1 || d.Error != "why" {
		t.Errorf("record: %+v", d)
	}
	r.answer = always(messages.SendSent)
	r.crash()
	r.Pass(time.Hour)
	r.wantArrived("next")
	if count, err := ask(r, &messages.RetryDeliveries{ID: "msg-1"}); count != 1 || err != nil {
		t.Fatal(count, err)
	}
	r.wantArrived("next", "bad")
	for id, want := range map[messages.DeliveryID]messages.RefusalKind{"msg-1": messages.Conflict, "msg-9": messages.NotFound} {
		if _, err := ask(r, &messages.RetryDeliveries{ID: id}); messages.RefusalOf(err) != want {
			t.Errorf("retrying %s: %v", id, err)
		}
	}
}

func TestMessagesThatAlwaysFaultAreOvertaken(t *testing.T) {
	r := newRig(t, only("bad", messages.SendRetry))
	r.results("bad", "bad", "a", "b")
	r.Pass(10 * time.Minute)
	r.wantArrived("a", "b")
	r.wantEnded("msg-1", messages.DeliveryUndeliverable)
	r.wantEnded("msg-2", messages.DeliveryUndeliverable)

	r.results("bad")
	r.Pass(time.Hour)
	r.results("c")
	r.wantArrived("a", "b", "c")
	r.wantEnded("msg-5", messages.DeliveryUndeliverable)
}

func TestAServerThatFaultsOnEverythingCostsNoMessage(t *testing.T) {
	r := newRig(t, always(messages.SendRetry))
	r.results("a", "b", "c")
	r.Pass(2 * time.Hour)
	if count := len(r.attempts); count > 70 {
		t.Errorf("%d attempts in two hours is no back-off", count)
	}
	r.answer = always(messages.SendSent)
	r.Pass(5 * time.Minute)
	r.wantArrived("a", "b", "c")
}

func TestUncertainSendsAreBounded(t *testing.T) {
	r := newRig(t, only("maybe", messages.SendUncertain))
	r.results("maybe", "next")
	r.Pass(time.Hour)
	r.wantArrived("next")
	if d := r.wantEnded("msg-1", messages.DeliveryUncertain); d.Attempts != messages.MaxUncertainSends {
		t.Errorf("%d attempts", d.Attempts)
	}
}

func TestAMessageThatKillsTheNodeEndsUncertain(t *testing.T) {
	r := newRig(t, only("fatal", ""))
	r.results("fatal", "next")
	for range messages.MaxUncertainSends {
		r.wantArrived()
		r.crash()
	}
	r.wantEnded("msg-1", messages.DeliveryUncertain)
	r.wantArrived("next")
}

func TestNoAttemptStartsWhileTheNodeStops(t *testing.T) {
	r := newRig(t, always(messages.SendSent))
	r.Drain()
	r.results("a")
	r.wantArrived()
	r.crash()
	if d := r.wantEnded("msg-1", messages.DeliverySent); d.Attempts != 1 {
		t.Errorf("%d attempts", d.Attempts)
	}
}

func TestQuietHoursHoldAllButRemindersAndAnswers(t *testing.T) {
	r := newRig(t, always(messages.SendSent))
	r.settings.Zone = time.FixedZone("Seoul", 9*3600)
	r.settings.Channels.QuietHours = &messages.QuietHours{From: 20 * 60, Until: 7 * 60}
	r.results("result")
	r.hand(messages.Telegram, messages.NoticeLine, "line")
	for _, kind := range []messages.NoticeKind{messages.NoticeReminder, messages.NoticeAnswer, messages.NoticeApproval} {
		r.hand(messages.Telegram, kind, string(kind))
	}
	r.Pass(10*time.Hour - time.Second)
	r.wantArrived("reminder", "answer", "approval")
	r.Pass(time.Minute)
	r.wantArrived("reminder", "answer", "approval", "result", "line")
}

func TestAnAnswerGoesAheadOfABacklog(t *testing.T) {
	r := newRig(t, always(messages.SendUnreachable))
	r.results("a")
	r.hand(messages.Telegram, messages.NoticeReminder, "b")
	r.results("c")
	r.Pass(time.Hour)
	r.answer = always(messages.SendSent)
	r.hand(messages.Telegram, messages.NoticeAnswer, "answer")
	r.wantArrived("answer", "a", "b", "c")
}

func TestABrokenChannelIsOneLineUntilItHeals(t *testing.T) {
	r := newRig(t, always(messages.SendUnreachable))
	r.settings.Channels.Push = messages.Telegram
	r.results("a")
	r.Pass(9 * time.Minute)
	if left := r.toMaster(); len(left) != 0 {
		t.Fatalf("a short outage was reported: %+v", left)
	}
	r.Pass(time.Hour)
	r.crash()
	r.Pass(time.Hour)
	if left := r.toMaster(); len(left) != 1 || left[0].Report.Source != "engine:channel:telegram" || left[0].Report.Push {
		t.Fatalf("want one report that is not pushed to the broken channel, got %+v", left)
	}
	r.answer = always(messages.SendSent)
	r.Send(messages.Courier, messages.ChannelWorks{Channel: messages.Telegram})
	r.Pass(0)
	r.wantArrived("a")
	if left := r.toMaster(); len(left) != 2 || left[1].Recovery.Source != "engine:channel:telegram" {
		t.Fatalf("want one recovery, got %+v", left)
	}
}

func TestAChannelThatRefusesEveryMessageIsBrokenToo(t *testing.T) {
	r := newRig(t, always(messages.SendRefused))
	r.settings.Channels.Push = messages.Webhook
	for range 5 {
		r.results("daily")
		r.Pass(time.Hour)
	}
	var lines []messages.Report
	listed := 0
	for _, left := range r.toMaster() {
		if left.Report.NoRow {
			listed++
		} else {
			lines = append(lines, *left.Report)
		}
	}
	if len(lines) != 1 || !lines[0].Push || listed != 5 {
		t.Fatalf("want one line, pushed to the other channel, and five messages listed; got %+v and %d", lines, listed)
	}
}

func TestADeadChannelGivesUpOnOldMessagesOnly(t *testing.T) {
	r := newRig(t, always(messages.SendUnreachable))
	r.results("old", "old too")
	r.Pass(48 * time.Hour)
	r.results("new")
	r.Pass(25 * time.Hour)
	r.wantEnded("msg-2", messages.DeliveryUndeliverable)
	if count, err := ask(r, &messages.DropDeliveries{}); count != 2 || err != nil {
		t.Fatal(count, err)
	}
	r.answer = always(messages.SendSent)
	r.Pass(5 * time.Minute)
	r.wantArrived("new")
	if count := persistence.DeliveryBodies.Count(r.Store, persistence.Range{}); count != 0 {
		t.Errorf("%d bodies were left behind", count)
	}
}

func TestAMessageIsNotDroppedWhileItIsBeingSent(t *testing.T) {
	r := newRig(t, only("slow", ""))
	r.results("slow", "waiting")
	if _, err := ask(r, &messages.DropDeliveries{ID: "msg-1"}); messages.RefusalOf(err) != messages.Conflict {
		t.Fatal(err)
	}
	_, err := ask(r, &messages.DropDeliveries{ID: "msg-2"})
	r.must(err)
	r.answer = always(messages.SendSent)
	r.crash()
	r.wantArrived("slow")
}

func TestOpenItemsAreMentionedOnceADay(t *testing.T) {
	r := newRig(t, always(messages.SendSent))
	r.settings.Channels.Push = messages.Telegram
	item := messages.Attention{
		ID: "att-2", State: messages.AttentionOpen, Job: "dns", Name: "DNS", Summary: "Renew?", CreatedAt: noon,
	}
	r.write(func(b *persistence.Batch) {
		persistence.Attention.Put(b, messages.Attention{ID: "att-1", State: messages.AttentionOpen, Name: "not a job's"})
		persistence.Attention.Put(b, item)
	})
	r.Pass(23 * time.Hour)
	r.wantArrived()
	r.Pass(2 * time.Hour)
	r.crash()
	r.Pass(22 * time.Hour)
	r.wantArrived("- **DNS**: Renew?")
	r.Pass(2 * time.Hour)
	item.State = messages.AttentionAcknowledged
	r.write(func(b *persistence.Batch) { persistence.Attention.Put(b, item) })
	r.Pass(25 * time.Hour)
	r.wantArrived("- **DNS**: Renew?", "- **DNS**: Renew?")
	if left := r.toMaster(); len(left) != 0 {
		t.Errorf("a mention reached Master Chief: %+v", left)
	}
}

func TestSentRecordsAreForgottenAndUndeliverableOnesKept(t *testing.T) {
	r := newRig(t, only("bad", messages.SendRefused))
	r.results("bad")
	r.answer = func(messages.Send) messages.SendResult {
		return messages.SendResult{Outcome: messages.SendSent, Ref: "7"}
	}
	r.results("good")
	for _, step := range []struct{ days, refs, records int }{{29, 1, 2}, {2, 0, 1}} {
		r.Wall = r.Wall.AddDate(0, 0, step.days)
		r.crash()
		r.Pass(time.Minute)
		refs, records := persistence.DeliveryRefs.Count(r.Store, persistence.Range{}), persistence.Outbox.Count(r.Store, persistence.Range{})
		if refs != step.refs || records != step.records {
			t.Fatalf("%d refs and %d records, want %+v", refs, records, step)
		}
	}
	r.wantEnded("msg-1", messages.DeliveryUndeliverable)
}

func TestAnUpdateIsAnsweredOnce(t *testing.T) {
	r := newRig(t, always(messages.SendSent))
	for range 2 {
		bot, err := ask(r, &messages.AnswerUpdate{Bot: 1, Update: 7, Pair: 42, Answers: []messages.Notice{
			{Channel: messages.Telegram, Kind: messages.NoticeAnswer, Body: "paired"},
		}})
		if err != nil || bot.Chat != 42 {
			t.Fatal(bot, err)
		}
		r.crash()
	}
	r.wantArrived("paired")
}
