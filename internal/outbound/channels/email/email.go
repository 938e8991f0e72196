// Package email sends notices over SMTP, as text and HTML.
package email

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"strconv"

	"github.com/wneessen/go-mail"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/messages"
)

// Sender sends through one mail server.
type Sender struct {
	settings messages.EmailSettings
	password string
	tls      *tls.Config
}

// New returns a sender. It makes no connection.
func New(settings messages.EmailSettings, env channel.Env) (*Sender, error) {
	sender := &Sender{settings: settings, tls: &tls.Config{ServerName: settings.Host, MinVersion: tls.VersionTLS12}}
	if settings.PasswordEnv == "" {
		return sender, nil
	}
	var err error
	sender.password, err = attempt.Secret(env.Getenv, "channels.email.password_env", settings.PasswordEnv)
	return sender, err
}

// Send makes one attempt, on a connection of its own.
func (s *Sender) Send(ctx context.Context, send messages.Send, baseURL string) messages.SendResult {
	message, err := compose(s.settings, send, baseURL)
	if err != nil {
		return attempt.Failed(messages.SendUnreachable, err, s.password)
	}
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	connection, err := s.dial(ctx)
	if err != nil {
		return attempt.Failed(messages.SendUnreachable, s.explainDial(ctx, err), s.password)
	}
	client, err := mail.NewClient(s.settings.Host, s.options(connection)...)
	if err != nil {
		return attempt.Failed(messages.SendUnreachable, err, s.password)
	}
	if err := client.DialWithContext(ctx); err != nil {
		return attempt.Failed(messages.SendUnreachable, s.explainDial(ctx, err), s.password)
	}
	err = client.Send(message)
	if !message.IsDelivered() {
		return attempt.Failed(failure(err), fmt.Errorf("the mail server did not take the message: %w", err), s.password)
	}
	// The server has the message, even if closing fails.
	_ = client.Close()
	return messages.SendResult{Outcome: messages.SendSent}
}

func (s *Sender) options(connection net.Conn) []mail.Option {
	policy := mail.NoTLS
	if s.settings.TLS == messages.StartTLS {
		policy = mail.TLSMandatory
	}
	options := []mail.Option{
		mail.WithPort(s.settings.Port), mail.WithTimeout(attempt.LibraryTimeout), mail.WithTLSPolicy(policy),
		mail.WithTLSConfig(s.tls), mail.WithoutNoop(), mail.WithHELO(addressLiteral(connection.LocalAddr())),
		mail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return connection, nil }),
	}
	if s.settings.Username == "" {
		return options
	}
	// The library sends PLAIN and LOGIN only over TLS or to this machine.
	return append(options, mail.WithUsername(s.settings.Username), mail.WithPassword(s.password),
		mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
}

// addressLiteral is how the node names itself. RFC 5321 wants that or a full name, which most machines' own names are not.
func addressLiteral(local net.Addr) string {
	ip := local.(*net.TCPAddr).IP
	if ip.To4() == nil {
		return "[IPv6:" + ip.String() + "]"
	}
	return "[" + ip.String() + "]"
}

// dial ties the connection to ctx. The library heeds a context only while it
// connects, and leaves the connection open when a login fails.
func (s *Sender) dial(ctx context.Context) (net.Conn, error) {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(s.settings.Host, strconv.Itoa(s.settings.Port)))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	if s.settings.TLS == messages.ImplicitTLS {
		return tls.Client(connection, s.tls), nil
	}
	return connection, nil
}

func (s *Sender) explainDial(ctx context.Context, err error) error {
	const checkPort = "check host, port and tls under channels.email: 587 goes with starttls, 465 with implicit"
	server := fmt.Sprintf("the mail server %s:%d", s.settings.Host, s.settings.Port)
	if answer, ok := errors.AsType[*textproto.Error](err); ok && answer.Code/10 == 53 {
		return fmt.Errorf("%s refused the login; check username and %s, which may have to be an app password (%w)",
			server, s.settings.PasswordEnv, answer)
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%s did not answer in time; %s", server, checkPort)
	}
	return fmt.Errorf("%s cannot be used (%w); %s", server, err, checkPort)
}

// failure classifies an error that came after the login.
func failure(err error) messages.SendOutcome {
	refusal, ok := errors.AsType[*mail.SendError](err)
	switch {
	case !ok || refusal.Reason != mail.ErrSMTPDataClose && refusal.Reason != mail.ErrWriteContent:
		// The server has seen nothing yet that differs between messages.
		return messages.SendUnreachable
	case refusal.ErrorCode()/100 == 5:
		return messages.SendRefused
	case refusal.ErrorCode()/100 == 4 || refusal.Reason == mail.ErrWriteContent:
		return messages.SendRetry
	default:
		return messages.SendUncertain
	}
}
