package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/internal/rules/trigger"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// deliveryHeaders are where senders name a delivery, so that sending it again is harmless.
var deliveryHeaders = []string{"Idempotency-Key", "Webhook-Id", "X-Github-Delivery"}

func (s *server) triggerRoutes() {
	route(s, "POST /v1/jobs/{id}/rotate", "Give a job a new hook_url or ping_url, and close its old one", ownerOnly, s.rotateToken)
	route(s, "POST /v1/pings", "Ping the job that expects pings and has this id or name, if there is one", ownerOrApp, s.pingByName)

	// These take any body and no key, so they are plain handlers.
	s.mux.HandleFunc(view.HookPath, s.takeHook)
	s.mux.HandleFunc(view.PingPath, s.takePing)
	s.describe(http.MethodPost, view.HookPath+"{token}", "Deliver a body to a job's hook_url", "202")
	for _, method := range []string{http.MethodHead, http.MethodGet, http.MethodPost} {
		s.describe(method, view.PingPath+"{token}", "Tell a job's ping_url of a success", "200")
		s.describe(method, view.PingPath+"{token}/{signal}", "Ping with start, fail, log or an exit status", "200")
	}
}

// describe lists a plain handler in /openapi.json.
func (s *server) describe(method, path, summary, status string) {
	s.operations = append(s.operations, func(api huma.API) {
		operation := &huma.Operation{
			Method: method, Path: path, Summary: summary, OperationID: huma.GenerateOperationID(method, path, new(struct{})),
			Description: "The token is the only key.",
			Responses:   map[string]*huma.Response{status: {Description: "It is on disk."}, "404": {Description: "No job has this token."}},
		}
		for part := range strings.SplitSeq(path, "/") {
			if name := strings.Trim(part, "{}"); name != part {
				operation.Parameters = append(operation.Parameters,
					&huma.Param{Name: name, In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}})
			}
		}
		api.OpenAPI().AddOperation(operation)
	})
}

func (s *server) rotateToken(ctx context.Context, in *JobPath) (view.JobInfo, error) {
	return s.changeJob(ctx, &messages.RotateToken{ID: in.ID})
}

// addressOf splits a path into its token and what follows that.
func addressOf(r *http.Request, under string) (messages.Token, string) {
	token, rest, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, under), "/"), "/")
	return messages.Token(token), rest
}

// takeHook judges the token before it reads the body, and the signature before it troubles the scheduler.
func (s *server) takeHook(w http.ResponseWriter, r *http.Request) {
	token, rest := addressOf(r, view.HookPath)
	address, found := s.Addresses.Find(s.Store, token)
	switch {
	case !found || !address.Hook || rest != "":
		s.Metrics.TriggersRefused.WithLabelValues("token").Inc()
		writeRefusal(w, view.NoSuchAddress())
		return
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		writeProblem(w, http.StatusMethodNotAllowed, "a hook takes a POST")
		return
	case r.ContentLength > maxBodyBytes:
		writeProblem(w, http.StatusRequestEntityTooLarge, usualBody.refusal())
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		writeProblem(w, http.StatusRequestEntityTooLarge, usualBody.refusal())
	} else if err != nil {
		writeProblem(w, http.StatusBadRequest, "the body did not arrive whole")
	} else if s.admitSigned(w, address, r.Header, body) {
		s.deliver(w, r, &messages.DeliverHook{Job: address.Job, Token: token, Body: body})
	}
}

func (s *server) deliver(w http.ResponseWriter, r *http.Request, delivery *messages.DeliverHook) {
	for _, header := range deliveryHeaders {
		if id := r.Header.Get(header); id != "" {
			delivery.IDs = append(delivery.IDs, id)
		}
	}
	accepted, err := kit.RequestAhead(r.Context(), s, messages.Scheduler, delivery)
	if messages.RefusalOf(err) == messages.TooMany {
		s.Metrics.TriggersRefused.WithLabelValues("full").Inc()
		w.Header().Set("Retry-After", "60")
	}
	if err != nil {
		writeRefusal(w, err)
		return
	}
	writeJSON(w, http.StatusAccepted, "application/json", accepted)
}

// takePing speaks the protocol of Healthchecks' clients.
func (s *server) takePing(w http.ResponseWriter, r *http.Request) {
	token, rest := addressOf(r, view.PingPath)
	address, found := s.Addresses.Find(s.Store, token)
	ping, understood := trigger.ReadPing(rest)
	switch {
	case !found || address.Hook:
		s.Metrics.TriggersRefused.WithLabelValues("token").Inc()
		writeRefusal(w, view.NoSuchAddress())
		return
	case r.Method != http.MethodHead && r.Method != http.MethodGet && r.Method != http.MethodPost:
		w.Header().Set("Allow", "HEAD, GET, POST")
		writeProblem(w, http.StatusMethodNotAllowed, "a ping is a HEAD, GET or POST")
		return
	case !understood:
		writeProblem(w, http.StatusBadRequest, "a ping's address ends with its token, /start, /fail, /log or an exit status from 0 to 255")
		return
	}
	// Output that is cut short still comes with a ping that counts. The rest is read so that the sender is not cut off.
	body, _ := io.ReadAll(io.LimitReader(r.Body, messages.MaxPingBytes))
	_, _ = io.Copy(io.Discard, r.Body)
	ping.Body = string(body)
	if err := s.sendPing(r.Context(), address, ping); err != nil {
		writeRefusal(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, "OK")
}

// NamedPing is a ping from a caller that has a key and no token.
type NamedPing struct {
	Name string `json:"name" doc:"The job's id or name"`
	messages.Ping
}

// Pinged is the answer to a [NamedPing].
type Pinged struct {
	Job messages.JobID `json:"job_id,omitempty" doc:"Missing when no job of that name expects pings"`
}

func (s *server) pingByName(ctx context.Context, in *struct{ Body NamedPing }) (Pinged, error) {
	record, found := view.ExpectedJob(s.Store, in.Body.Name)
	if !found {
		return Pinged{}, nil
	}
	return Pinged{record.Job.ID}, s.sendPing(ctx, view.AddressOf(record), in.Body.Ping)
}

// sendPing treats a ping's body as a command's output. It masks while it removes escapes, since a colour may lie within a secret.
func (s *server) sendPing(ctx context.Context, to view.Address, ping messages.Ping) error {
	secrets := mask.Of(s.Settings(), os.Getenv)
	if len(ping.Body) == messages.MaxPingBytes {
		// The limit may have cut a secret in two.
		ping.Body, _ = secrets.Split(ping.Body)
	}
	ping.Body, ping.Cause = terminal.ShowMasked(ping.Body, secrets.Text), terminal.ShowMasked(ping.Cause, secrets.Text)
	_, err := kit.RequestAhead(ctx, s, messages.Scheduler, &messages.SendPing{Job: to.Job, Token: to.Token, Ping: ping})
	return err
}
