// Package webhook posts notices as JSON, signed as the Standard Webhooks specification says.
package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/messages"
)

// maxAnswerBytes of an answer are read, so that the connection can be used again.
const maxAnswerBytes = 64 << 10

// Sender posts to one address.
type Sender struct {
	url    string
	signer *standardwebhooks.Webhook
	client http.Client
}

// New returns a sender. It makes no connection.
func New(settings messages.WebhookSettings, env channel.Env) (*Sender, error) {
	sender := &Sender{url: settings.URL, client: attempt.NewHTTPClient()}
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

// Send makes one attempt.
func (s *Sender) Send(ctx context.Context, send messages.Send, baseURL string) messages.SendResult {
	ctx, exchange := attempt.Watch(ctx)
	request, err := s.request(ctx, send, baseURL)
	if err != nil {
		return attempt.Failed(messages.SendUnreachable, attempt.WithoutURL(err), s.url)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return attempt.Failed(exchange.Failure(), fmt.Errorf("the webhook failed: %w", attempt.WithoutURL(err)), s.url)
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes)
	if response.StatusCode/100 == 2 {
		return messages.SendResult{Outcome: messages.SendSent}
	}
	return messages.SendResult{
		Outcome: exchange.Failure(), RetryAfter: exchange.RetryAfter, Error: explain(response.StatusCode),
	}
}

func (s *Sender) request(ctx context.Context, send messages.Send, baseURL string) (*http.Request, error) {
	id, notice, now := string(send.ID)+"_"+send.Nonce, send.Notice, time.Now()
	body, err := json.Marshal(payload{"pippa." + string(notice.Kind), send.QueuedAt, data{
		ID: id, Name: notice.Name, Status: notice.Status, Summary: notice.Summary, Body: attempt.Body(notice), Text: attempt.Plain(notice),
		URL: attempt.Link(notice, baseURL), Job: notice.Job, Run: notice.Run, Attention: notice.Attention,
	}})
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
	case status == http.StatusNotFound || status == http.StatusGone || status == http.StatusMethodNotAllowed:
		return text + "; check channels.webhook.url"
	default:
		return text
	}
}
