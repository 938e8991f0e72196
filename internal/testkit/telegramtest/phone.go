package telegramtest

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// patience bounds every wait. It is long so that a busy machine fails no test.
const patience = time.Minute

// Push queues an update for the bot, under the next id unless it has one, and returns it.
func (s *Server) Push(update gotgbot.Update) gotgbot.Update { return s.PushAll(update)[0] }

// PushAll queues updates that one poll will return together.
func (s *Server) PushAll(updates ...gotgbot.Update) []gotgbot.Update {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range updates {
		if updates[i].UpdateId == 0 {
			s.updateID++
			updates[i].UpdateId = s.updateID
		}
	}
	s.updates = append(s.updates, updates...)
	close(s.arrived)
	s.arrived = make(chan struct{})
	return updates
}

// Write sends the bot a message, from the owner's chat unless it names another.
func (s *Server) Write(message gotgbot.Message) gotgbot.Update {
	if message.Chat.Id == 0 {
		message.Chat = private(ChatID)
	}
	if message.Date == 0 {
		message.Date = time.Now().Unix()
	}
	if len(utf16.Encode([]rune(message.Text))) > 4096 {
		s.tb.Errorf("Telegram would not take a message of %d bytes; a client sends it in parts", len(message.Text))
	}
	return s.Push(gotgbot.Update{Message: &message})
}

// Say sends the bot text from the owner's chat.
func (s *Server) Say(text string) gotgbot.Update { return s.Write(gotgbot.Message{Text: text}) }

// Reply answers one of the bot's messages.
func (s *Server) Reply(to gotgbot.Message, text string) gotgbot.Update {
	return s.Write(gotgbot.Message{Text: text, ReplyToMessage: &to})
}

// Press presses a button under a message, and returns what the bot says to that.
func (s *Server) Press(under gotgbot.Message, label string) string {
	s.tb.Helper()
	if under.ReplyMarkup == nil {
		s.tb.Fatalf("%q has no buttons", under.Text)
	}
	buttons := slices.Concat(under.ReplyMarkup.InlineKeyboard...)
	at := slices.IndexFunc(buttons, func(b gotgbot.InlineKeyboardButton) bool { return b.Text == label })
	if at < 0 {
		s.tb.Fatalf("%q has no button %q", under.Text, label)
	}
	before := len(s.Calls("answerCallbackQuery"))
	s.Push(gotgbot.Update{CallbackQuery: &gotgbot.CallbackQuery{Id: "press", Message: under, Data: buttons[at].CallbackData}})
	return s.AwaitCall("answerCallbackQuery", before+1).Form["text"]
}

// AwaitCall waits for the bot's nth call of a method, counted from 1.
func (s *Server) AwaitCall(method string, nth int) Call {
	s.tb.Helper()
	s.wait("the bot calls "+method, func() bool { return len(s.Calls(method)) >= nth })
	return s.Calls(method)[nth-1]
}

// Calls returns the bot's calls of one method, refused or not.
func (s *Server) Calls(method string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(call Call) bool { return call.Method != method })
}

// Received returns the messages on the phone that hold some text.
func (s *Server) Received(text string) []gotgbot.Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.sent), func(m gotgbot.Message) bool { return !strings.Contains(m.Text, text) })
}

// Await waits for a message that holds some text, and returns the first.
func (s *Server) Await(text string) gotgbot.Message {
	s.tb.Helper()
	s.wait("the phone has "+text, func() bool { return len(s.Received(text)) > 0 })
	return s.Received(text)[0]
}

// AwaitFetched waits until the bot has been given the newest update.
func (s *Server) AwaitFetched() {
	s.tb.Helper()
	s.wait("the newest update is fetched", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.fetched == s.updateID
	})
}

// AwaitConfirmed waits until the bot has confirmed every update.
func (s *Server) AwaitConfirmed() {
	s.tb.Helper()
	s.wait("every update is confirmed", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return len(s.updates) == 0
	})
}

func (s *Server) wait(what string, holds func() bool) {
	s.tb.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			var texts []string
			for _, message := range s.Received("") {
				texts = append(texts, message.Text)
			}
			s.tb.Fatalf("gave up waiting until %s; the phone has %q", what, texts)
		}
	}
}
