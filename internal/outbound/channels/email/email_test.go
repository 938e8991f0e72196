package email

import (
	"context"
	"crypto/x509"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/testkit/smtptest"
	"github.com/pippa-runtime/pippa/messages"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func trusting(server *smtptest.Server, password string) *Sender {
	sender := must(New(server.Settings, channel.Env{Getenv: func(string) string { return password }}))
	sender.tls.RootCAs = x509.NewCertPool()
	sender.tls.RootCAs.AddCert(server.Certificate)
	return sender
}

func send(ctx context.Context, sender *Sender, name, body string) messages.SendResult {
	return sender.Send(ctx, messages.Send{ID: "msg-1", Nonce: "n", QueuedAt: time.Now(), Notice: messages.Notice{
		Name: name, Status: messages.Question, Body: body, Link: "/c/x",
	}}, "https://pippa.example")
}

// read returns a message's header, and its parts by type.
func read(wire io.Reader) (mail.Header, map[string]string) {
	message, parts := must(mail.ReadMessage(wire)), map[string]string{}
	_, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	reader := multipart.NewReader(message.Body, parameters["boundary"])
	for part, err := reader.NextPart(); err == nil; part, err = reader.NextPart() {
		kind, _, _ := mime.ParseMediaType(part.Header.Get("Content-Type"))
		parts[kind] = strings.ReplaceAll(string(must(io.ReadAll(part))), "\r\n", "\n")
	}
	return message.Header, parts
}

func TestMailArrivesAsTextAndHTMLUnderOneID(t *testing.T) {
	body := "**Map<string>** 😀\n.\n<script>x</script> ![chart](https://example.net/t.png)\n" + strings.Repeat("x", 3000)
	for _, mode := range []messages.EmailTLS{messages.StartTLS, messages.ImplicitTLS, messages.NoTLS} {
		server := smtptest.New(t, mode)
		for attempt := range 2 {
			if result := send(t.Context(), trusting(server, smtptest.Password), "DNS", body); result.Outcome != messages.SendSent {
				t.Fatalf("%s: %+v", mode, result)
			}
			header, parts := read(server.Mail()[attempt])
			if header.Get("Message-Id") != "<msg-1.n@example.net>" || header.Get("Subject") != "DNS: question" {
				t.Errorf("header: %v", header)
			}
			if want := body + "\n\nOpen in Pippa: https://pippa.example/c/x\n"; parts["text/plain"] != want {
				t.Errorf("text: %q", parts["text/plain"])
			}
			page := parts["text/html"]
			if !strings.Contains(page, "<strong>Map&lt;string&gt;</strong> 😀") || !strings.Contains(page, "chart (https://") ||
				strings.Contains(page, "<script") || strings.Contains(page, "<img") {
				t.Errorf("HTML: %q", page)
			}
		}
	}
}

func TestANameCannotAddAHeader(t *testing.T) {
	server := smtptest.New(t, messages.StartTLS)
	send(t.Context(), trusting(server, smtptest.Password), "뉴스\r\nBcc: other@example.net\r\n\r\nx", "body")
	header, _ := read(server.Mail()[0])
	subject := must(new(mime.WordDecoder).DecodeHeader(header.Get("Subject")))
	if header.Get("Bcc") != "" || subject != "뉴스 Bcc: other@example.net x: question" {
		t.Errorf("subject %q in %v", subject, header)
	}
}

func TestEachAnswerToAMessageGetsItsOutcome(t *testing.T) {
	server := smtptest.New(t, messages.StartTLS)
	for want, verdict := range map[messages.SendOutcome]func(*smtp.Conn) error{
		messages.SendRefused:   func(*smtp.Conn) error { return &smtp.SMTPError{Code: 554, Message: "spam"} },
		messages.SendRetry:     func(*smtp.Conn) error { return &smtp.SMTPError{Code: 451, Message: "later"} },
		messages.SendUncertain: func(conn *smtp.Conn) error { return conn.Conn().Close() },
	} {
		server.SetVerdict(verdict)
		if got := send(t.Context(), trusting(server, smtptest.Password), "DNS", "body"); got.Outcome != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestASetupThatIsWrongSendsNothingAndSaysWhy(t *testing.T) {
	secure, plain, implicit := smtptest.New(t, messages.StartTLS), smtptest.New(t, messages.NoTLS), smtptest.New(t, messages.ImplicitTLS)
	plain.Settings.TLS, implicit.Settings.TLS = messages.StartTLS, messages.StartTLS
	for says, sender := range map[string]*Sender{
		"check username and SMTP_PASSWORD": trusting(secure, "wrong-Secret"),
		"certificate":                      must(New(secure.Settings, channel.Env{Getenv: func(string) string { return smtptest.Password }})),
		"does not support STARTTLS":        trusting(plain, smtptest.Password),
	} {
		got := send(t.Context(), sender, "DNS", "body")
		if got.Outcome != messages.SendUnreachable || !strings.Contains(got.Error, says) || strings.Contains(got.Error, "Secret") {
			t.Errorf("got %+v, want it to say %q", got, says)
		}
	}
	// Each side waits for the other to speak first.
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if got := send(ctx, trusting(implicit, smtptest.Password), "DNS", "body"); !strings.Contains(got.Error, "465 with implicit") {
		t.Errorf("got %+v", got)
	}
	if count := len(secure.Mail()) + len(plain.Mail()) + len(implicit.Mail()); count != 0 {
		t.Errorf("%d messages were sent", count)
	}
}
