// Package smtptest is a real mail server on loopback, with TLS and a login.
package smtptest

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"regexp"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/pippa-runtime/pippa/messages"
)

// The one login that the server takes.
const (
	Username = "sam"
	Password = "smtp-Secret"
)

// fullNameOrLiteral is what RFC 5321 lets a client call itself, and what strict servers hold it to.
var fullNameOrLiteral = regexp.MustCompile(`^([\w-]+(\.[\w-]+)+|\[[\d.]+\]|\[IPv6:[\da-f:]+\])$`)

// Server is a running mail server.
type Server struct {
	Settings messages.EmailSettings
	// Certificate is its own issuer, so a client must be told to trust it.
	Certificate *x509.Certificate

	mu      sync.Mutex
	mail    [][]byte
	verdict func(*smtp.Conn) error
}

// New starts a server that stops when the test ends. With TLS it takes no login in the clear.
func New(tb testing.TB, mode messages.EmailTLS) *Server {
	tb.Helper()
	// The standard library's test certificate is good for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	s := &Server{Certificate: lender.Certificate(), Settings: messages.EmailSettings{
		Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, TLS: mode,
		Username: Username, PasswordEnv: "SMTP_PASSWORD", From: "Pippa <pippa@example.net>", To: "sam@example.net",
	}}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		if !fullNameOrLiteral.MatchString(conn.Hostname()) {
			return nil, &smtp.SMTPError{Code: 504, Message: "Helo command rejected: need fully-qualified hostname"}
		}
		return &session{server: s, conn: conn}, nil
	}))
	server.ErrorLog = log.New(io.Discard, "", 0)
	switch secure := (&tls.Config{Certificates: lender.TLS.Certificates}); mode {
	case messages.StartTLS:
		server.TLSConfig = secure
	case messages.ImplicitTLS:
		listener = tls.NewListener(listener, secure)
	case messages.NoTLS:
		server.AllowInsecureAuth = true
	}
	go func() { _ = server.Serve(listener) }()
	tb.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return s
}

// SetVerdict has verdict answer for each later message, once it has been read.
func (s *Server) SetVerdict(verdict func(*smtp.Conn) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verdict = verdict
}

// Mail returns the messages that the server has read, as they were on the wire.
func (s *Server) Mail() []*bytes.Reader {
	s.mu.Lock()
	defer s.mu.Unlock()
	var readers []*bytes.Reader
	for _, message := range s.mail {
		readers = append(readers, bytes.NewReader(message))
	}
	return readers
}

type session struct {
	server *Server
	conn   *smtp.Conn
	known  bool
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, username, password string) error {
		s.known = username == Username && password == Password
		if !s.known {
			// A careless server repeats what it was sent.
			return &smtp.SMTPError{Code: 535, Message: "no user has the password " + password}
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.known {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Data(data io.Reader) error {
	message, err := io.ReadAll(data)
	if err != nil {
		return err
	}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.mail = append(s.server.mail, message)
	if s.server.verdict == nil {
		return nil
	}
	return s.server.verdict(s.conn)
}

func (*session) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }
