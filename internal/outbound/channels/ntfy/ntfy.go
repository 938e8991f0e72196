// Package ntfy publishes notices to a topic of an ntfy server, which shows them on the owner's phone.
package ntfy

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/styled"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// maxMessageBytes is under the 4,096 at which ntfy makes a file of a message, or refuses it.
	maxMessageBytes = 4000
	maxAnswerBytes  = 64 << 10
)

// Sender publishes to one topic.
type Sender struct {
	settings Settings
	token    string
	client   http.Client
}

// New returns a sender. It makes no connection.
func New(settings Settings, env channel.Env) (*Sender, error) {
	sender := &Sender{settings: settings, client: attempt.NewHTTPClient()}
	if settings.TokenEnv == "" {
		return sender, nil
	}
	var err error
	sender.token, err = attempt.Secret(env.Getenv, "channels.ntfy.token_env", settings.TokenEnv)
	return sender, err
}

// Send makes one attempt at one part. It sends no Markdown: the apps would load
// a picture from an address that a job or a model chose.
func (s *Sender) Send(ctx context.Context, send messages.Send, baseURL string) messages.SendResult {
	parts := styled.Split(styled.PlainText(send.Notice), maxMessageBytes)
	ctx, exchange := attempt.Watch(ctx)
	err := s.publish(ctx, parts[min(send.Part, len(parts)-1)], s.headers(send, len(parts), baseURL))
	if err == nil {
		return messages.SendResult{Outcome: messages.SendSent, Parts: len(parts)}
	}
	outcome := exchange.Failure()
	if errors.Is(err, errNotNtfy) {
		outcome = messages.SendUnreachable
	}
	result := attempt.Failed(outcome, err, s.token)
	result.Parts, result.RetryAfter = len(parts), exchange.RetryAfter
	return result
}

func (s *Sender) headers(send messages.Send, parts int, baseURL string) http.Header {
	notice, priority := send.Notice, s.settings.Priority
	if notice.Status.Actionable() || notice.Kind == messages.NoticeReminder {
		priority = s.settings.NeedsYou
	}
	// Only the first part rings.
	if send.Part > 0 && priority != Min {
		priority = Low
	}
	title := cmp.Or(attempt.Heading(notice), "Pippa")
	if parts > 1 {
		title += fmt.Sprintf(" (%d/%d)", send.Part+1, parts)
	}
	header := http.Header{}
	header.Set("User-Agent", "Pippa")
	// ntfy decodes RFC 2047, so a name that only looks encoded must be encoded too.
	header.Set("X-Title", "=?UTF-8?B?"+base64.StdEncoding.EncodeToString([]byte(title))+"?=")
	header.Set("X-Priority", string(priority))
	if link := attempt.Link(notice, baseURL); link != "" {
		header.Set("X-Click", link)
	}
	if s.token != "" {
		header.Set("Authorization", "Bearer "+s.token)
	}
	return header
}

var errNotNtfy = errors.New("the answer did not come from an ntfy topic; check channels.ntfy.url")

func (s *Sender) publish(ctx context.Context, text string, header http.Header) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.settings.URL, strings.NewReader(text))
	if err != nil {
		return attempt.WithoutURL(err)
	}
	request.Header = header
	response, err := s.client.Do(request)
	if err != nil {
		return fmt.Errorf("no word from ntfy: %w", attempt.WithoutURL(err))
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return fmt.Errorf("ntfy's answer broke off: %w", attempt.WithoutURL(err))
	}
	var answer struct{ Topic, Error string }
	// An answer that is not JSON, such as a proxy's page, names no topic.
	_ = json.Unmarshal(body, &answer)
	switch {
	case response.StatusCode != http.StatusOK:
		return explain(response.StatusCode, answer.Error)
	case answer.Topic != path.Base(s.settings.URL):
		return errNotNtfy
	default:
		return nil
	}
}

func explain(status int, reason string) error {
	text := fmt.Sprintf("ntfy answered %d, %s", status, cmp.Or(reason, http.StatusText(status)))
	switch {
	case status/100 == 3:
		text += "; redirects are not followed, so put the final address in channels.ntfy.url"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		text += "; channels.ntfy.token_env must name a token that may write to the topic"
	case status == http.StatusNotFound:
		text += "; check channels.ntfy.url"
	}
	return errors.New(text)
}
