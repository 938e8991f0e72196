// Package webhook posts notices as JSON, signed as the Standard Webhooks specification says, or as Slack's or Discord's messages.
package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/messages"
)

// maxAnswerBytes of an answer are read, so that the connection can be used again.
const maxAnswerBytes = 64 << 10

// chatPace keeps to Slack's limit of one message a second, which is within Discord's.
const chatPace = time.Second

// Sender posts to one address.
type Sender struct {
	url    string
	format messages.WebhookFormat
	signer *standardwebhooks.Webhook
	client http.Client
	// gone means that the receiver's last answer was 410, which asks for no more messages.
	gone atomic.Bool
}

// New returns a sender. It makes no connection.
func New(settings messages.WebhookSettings, env channel.Env) (*Sender, error) {
	sender := &Sender{url: settings.URL, format: settings.Format, client: attempt.NewHTTPClient()}
	if settings.SecretEnv == "" {
		return sender, nil
	}
	secret, err := attempt.Secret(env.Getenv, "channels.webhook.secret_env", settings.SecretEnv)
	if err != nil {
		return nil, err
	}
	sender.signer, err = standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, fmt.Errorf("the secret in %s is not base64, as receivers expect; "+
			"make one with: echo whsec_$(openssl rand -base64 32)", settings.SecretEnv)
	}
	return sender, nil
}

type payload struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      data      `json:"data"`
}

type data struct {
	ID        string               `json:"id"`
	Name      string               `json:"name,omitempty"`
	Status    messages.Status      `json:"status,omitempty"`
	Summary   string               `json:"summary,omitempty"`
	Body      string               `json:"body"`
	Text      string               `json:"text,omitempty"`
	URL       string               `json:"url,omitempty"`
	Job       messages.JobID       `json:"job_id,omitempty"`
	Run       messages.RunID       `json:"run_id,omitempty"`
	Attention messages.AttentionID `json:"attention_id,omitempty"`
}

// Send makes one attempt at one part.
func (s *Sender) Send(ctx context.Context, send messages.Send, baseURL string) messages.SendResult {
	if s.gone.Load() && send.Notice.Kind != messages.NoticeTest {
		return messages.SendResult{Outcome: messages.SendRefused, Error: explain(http.StatusGone)}
	}
	id := string(send.ID) + "_" + send.Nonce
	bodies := s.bodies(id, send, attempt.Link(send.Notice, baseURL))
	if send.Part > 0 {
		id += "_" + strconv.Itoa(send.Part+1)
	}
	result := s.post(ctx, id, bodies[min(send.Part, len(bodies)-1)])
	result.Parts = len(bodies)
	if s.format != "" && result.Outcome == messages.SendSent {
		result.RetryAfter = chatPace
	}
	return result
}

// bodies has a request's body for each part of the message.
func (s *Sender) bodies(id string, send messages.Send, link string) []any {
	switch notice := send.Notice; s.format {
	case messages.SlackFormat:
		return slackMessages(notice, link)
	case messages.DiscordFormat:
		return discordMessages(notice, link)
	default:
		return []any{payload{"pippa." + string(notice.Kind), send.QueuedAt, data{
			ID: id, Name: notice.Name, Status: notice.Status, Summary: notice.Summary, Body: attempt.Body(notice), Text: attempt.Plain(notice),
			URL: link, Job: notice.Job, Run: notice.Run, Attention: notice.Attention,
		}}}
	}
}

func (s *Sender) post(ctx context.Context, id string, body any) messages.SendResult {
	ctx, exchange := attempt.Watch(ctx)
	request, err := s.request(ctx, id, body)
	if err != nil {
		return attempt.Failed(messages.SendUnreachable, attempt.WithoutURL(err), s.url)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return attempt.Failed(exchange.Failure(), fmt.Errorf("the webhook failed: %w", attempt.WithoutURL(err)), s.url)
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes)
	s.gone.Store(response.StatusCode == http.StatusGone)
	switch status := response.StatusCode; {
	case status/100 == 2:
		return messages.SendResult{Outcome: messages.SendSent}
	case status == http.StatusGone:
		return messages.SendResult{Outcome: messages.SendRefused, Error: explain(status)}
	default:
		return messages.SendResult{Outcome: exchange.Failure(), RetryAfter: exchange.RetryAfter, Error: explain(status)}
	}
}

func (s *Sender) request(ctx context.Context, id string, content any) (*http.Request, error) {
	now := time.Now()
	body, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Pippa")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if s.signer == nil {
		return request, nil
	}
	signature, err := s.signer.Sign(id, now, body)
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, err
}

// explain leaves the answer's body out: it is not Pippa's to store or show.
func explain(status int) string {
	text := fmt.Sprintf("the webhook answered %d %s", status, http.StatusText(status))
	switch {
	case status/100 == 3:
		return text + "; redirects are not followed, so put the final address in channels.webhook.url"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return text + "; check that the receiver has the secret that channels.webhook.secret_env names"
	case status == http.StatusGone:
		return text + ", so nothing more is sent to it; change channels.webhook.url, or run pippa channel test webhook once it is back"
	case status == http.StatusBadRequest:
		return text + "; for Slack or Discord, set channels.webhook.format"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return text + "; check channels.webhook.url"
	default:
		return text
	}
}
