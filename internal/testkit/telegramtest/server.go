// Package telegramtest is a stand-in for Telegram's Bot API, on loopback. It
// holds a bot to the documented limits, and plays the owner's phone.
package telegramtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// The bot and the owner's chat.
const (
	Token    = "4242:stand-in_Secret"
	Username = "pippa_bot"
	ChatID   = 77
	// Topic is the chat's only topic.
	Topic = 12
)

// maxUpdates is the most that one poll returns.
const maxUpdates = 100

// Call is a request from the bot.
type Call struct {
	Method string
	Form   map[string]string
	At     time.Time
}

// Fault replaces the answer to a call. The zero Fault leaves it alone.
type Fault struct {
	// Code refuses the call, with this description and retry_after.
	Code        int
	Description string
	RetryAfter  int64
	// Hang neither answers nor closes. Lose carries the call out, and then closes with no answer.
	Hang, Lose bool
}

// Server is a running stand-in.
type Server struct {
	URL string
	tb  testing.TB

	mu       sync.Mutex
	token    string
	fault    func(Call) Fault
	calls    []Call
	sent     []gotgbot.Message
	updates  []gotgbot.Update
	updateID int64
	files    map[string][]byte
	// fetched is the last update that a poll has returned.
	fetched int64
	arrived chan struct{}
}

// New starts a stand-in that stops when the test ends.
func New(tb testing.TB) *Server {
	s := &Server{tb: tb, token: Token, updateID: 5000, arrived: make(chan struct{}), files: map[string][]byte{}}
	routes := http.NewServeMux()
	routes.HandleFunc("/", s.serve)
	routes.HandleFunc("GET /file/{bot}/documents/{id}", s.serveFile)
	server := httptest.NewServer(routes)
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// SetFault has decide look at every later call, one at a time.
func (s *Server) SetFault(decide func(Call) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = decide
}

// Swap makes the server another bot's, whose updates count from 1.
func (s *Server) Swap(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.token, s.updates, s.updateID = token, nil, 0
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	token, method, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/bot"), "/")
	call := Call{Method: method, Form: map[string]string{}, At: time.Now()}
	if r.ParseMultipartForm(1<<20) != nil {
		return
	}
	// The server notices a caller's hanging up only once the body has been read to its end.
	_, _ = io.Copy(io.Discard, r.Body)
	for name := range r.Form {
		call.Form[name] = r.FormValue(name)
	}
	fault := s.admit(token, call)
	if fault.Hang {
		<-r.Context().Done()
		return
	}
	var result any
	if fault.Code == 0 {
		var err error
		result, err = s.carryOut(r, token, call)
		if err != nil {
			fault = Fault{Code: http.StatusBadRequest, Description: "Bad Request: " + err.Error()}
		}
	}
	if fault.Lose {
		panic(http.ErrAbortHandler)
	}
	response := gotgbot.Response{Ok: fault.Code == 0, ErrorCode: fault.Code, Description: fault.Description}
	if response.Ok {
		response.Result, _ = json.Marshal(result)
	} else {
		response.Parameters = &gotgbot.ResponseParameters{RetryAfter: fault.RetryAfter}
		w.WriteHeader(fault.Code)
	}
	_ = json.NewEncoder(w).Encode(response)
}

func (s *Server) admit(token string, call Call) Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	if token != s.token {
		return Fault{Code: http.StatusUnauthorized, Description: "Unauthorized"}
	}
	s.calls = append(s.calls, call)
	if s.fault == nil {
		return Fault{}
	}
	return s.fault(call)
}

func (s *Server) carryOut(r *http.Request, token string, call Call) (any, error) {
	switch call.Method {
	case "getUpdates":
		return s.poll(r, token, call), nil
	case "getMe":
		return gotgbot.User{Id: 4242, IsBot: true, FirstName: "Pippa", Username: Username}, nil
	case "getFile":
		return s.findFile(call.Form["file_id"])
	case "sendMessage":
		return s.accept(call)
	case "sendChatAction", "answerCallbackQuery", "editMessageReplyMarkup", "setMyCommands":
		return true, nil
	default:
		return nil, fmt.Errorf("the stand-in has no method %s", call.Method)
	}
}

// poll forgets the updates below the offset, and waits for any other.
func (s *Server) poll(r *http.Request, token string, call Call) []gotgbot.Update {
	offset, _ := strconv.ParseInt(call.Form["offset"], 10, 64)
	seconds, _ := strconv.Atoi(call.Form["timeout"])
	timeout := time.After(time.Duration(seconds) * time.Second)
	for {
		updates, arrived := s.pending(token, offset)
		if len(updates) > 0 {
			return updates
		}
		offset = 0
		select {
		case <-arrived:
		case <-timeout:
			return nil
		case <-r.Context().Done():
			return nil
		}
	}
}

func (s *Server) pending(token string, offset int64) ([]gotgbot.Update, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if token != s.token {
		return nil, nil
	}
	s.updates = slices.DeleteFunc(s.updates, func(u gotgbot.Update) bool { return u.UpdateId < offset })
	updates := slices.Clone(s.updates[:min(len(s.updates), maxUpdates)])
	if len(updates) > 0 {
		s.fetched = updates[len(updates)-1].UpdateId
	}
	return updates, s.arrived
}

func (s *Server) accept(call Call) (gotgbot.Message, error) {
	message := gotgbot.Message{Date: 1, Chat: private(ChatID), Text: call.Form["text"]}
	if call.Form["chat_id"] != strconv.Itoa(ChatID) {
		return message, errors.New("chat not found")
	}
	if topic, given := call.Form["message_thread_id"]; given {
		if topic != strconv.Itoa(Topic) {
			return message, errors.New("message thread not found")
		}
		message.MessageThreadId, message.IsTopicMessage = Topic, true
	}
	for field, into := range map[string]any{"entities": &message.Entities, "reply_markup": &message.ReplyMarkup} {
		if value, given := call.Form[field]; given && json.Unmarshal([]byte(value), into) != nil {
			return message, fmt.Errorf("can't parse %s JSON object", field)
		}
	}
	if err := Check(message); err != nil {
		// The bot would fall back to plain text, and hide its fault.
		s.tb.Errorf("Telegram would refuse %q: %v", message.Text, err)
		return message, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	message.MessageId = int64(len(s.sent) + 1)
	s.sent = append(s.sent, message)
	return message, nil
}

func private(chat int64) gotgbot.Chat { return gotgbot.Chat{Id: chat, Type: gotgbot.ChatTypePrivate} }
