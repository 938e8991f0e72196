package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/internal/rules/envname"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// launch is everything that decides how a server is started or reached.
type launch struct {
	messages.MCPServer
	dir         string
	environment []string
	// secrets are the variables whose values must not show in what the server says.
	secrets map[string]string
}

func launchOf(settings *messages.Settings, entry messages.MCPServer) launch {
	secrets := map[string]string{entry.TokenEnv: os.Getenv(entry.TokenEnv)}
	if entry.URL != "" {
		return launch{MCPServer: entry, secrets: secrets}
	}
	environment := command.Environment(settings)
	for _, name := range entry.Env {
		if value, set := os.LookupEnv(name); set {
			environment, secrets[name] = append(environment, name+"="+value), value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Variables)) {
		value := envname.Expand(entry.Variables[name], func(referred string) string {
			if slices.Contains(settings.SecretEnv, referred) {
				secrets[referred] = os.Getenv(referred)
			}
			return os.Getenv(referred)
		})
		environment = append(environment, name+"="+value)
		if namesASecret().MatchString(name) {
			secrets[name] = value
		}
	}
	return launch{MCPServer: entry, dir: settings.Workspace, environment: environment, secrets: secrets}
}

// namesASecret tells a key that was pasted into env from a path or a setting, which results may well repeat.
var namesASecret = lazy.Regexp(`(?i)(key|token|secret|password|passwd|_pass|_pat)$`)

// link is one attempt at a connection.
type link struct {
	transport mcp.Transport
	// end frees what closing the session does not.
	end func()
	// stderrNote is what a child last wrote to its standard error, which is where it says why it died.
	stderrNote func() string
}

func (l launch) link() link {
	if l.URL != "" {
		return l.httpLink()
	}
	child := exec.Command(l.Command[0], l.Command[1:]...)
	stderr := &tail{}
	child.Dir, child.Env, child.Stderr = l.dir, l.environment, stderr
	// Launchers such as npx start the real server as a grandchild; the session holds both.
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	child.WaitDelay = time.Second
	return link{
		transport: &mcp.CommandTransport{Command: child, TerminateDuration: time.Second},
		end: func() {
			if child.Process != nil {
				command.KillSession(child.Process.Pid)
			}
		},
		stderrNote: func() string {
			if said := oneLine(l.hideSecrets(stderr.String())); said != "" {
				return "; it said: " + said
			}
			return ""
		},
	}
}

func (l launch) httpLink() link {
	connections := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}
	client := &http.Client{
		Transport: bearer{connections, strings.TrimSpace(os.Getenv(l.TokenEnv))},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if next.URL.Host != via[0].URL.Host || next.URL.Scheme != via[0].URL.Scheme || len(via) > 3 {
				return errors.New("it redirects elsewhere; put that address in url")
			}
			return nil
		},
	}
	return link{
		transport:  &mcp.StreamableClientTransport{Endpoint: l.URL, HTTPClient: client, MaxRetries: 2},
		end:        connections.CloseIdleConnections,
		stderrNote: func() string { return "" },
	}
}

type bearer struct {
	next  http.RoundTripper
	token string
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	return b.next.RoundTrip(request)
}

func (l launch) describe(err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "it did not answer in time"
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Sprintf("%s was not found on PATH=%s", l.Command[0], os.Getenv("PATH"))
	}
	text := err.Error()
	// Hosted servers often carry their token in the URL's path or query.
	if address, err := url.Parse(l.URL); err == nil && len(address.RequestURI()) > 1 {
		text = strings.ReplaceAll(text, address.RequestURI(), "/…")
	}
	return oneLine(l.hideSecrets(text))
}

func (l launch) hideSecrets(text string) string {
	// A shorter value is a flag or a number, and hiding it would only garble the text.
	const shortestSecret = 8
	for _, name := range slices.Sorted(maps.Keys(l.secrets)) {
		if secret := strings.TrimSpace(l.secrets[name]); len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "["+name+"]")
		}
	}
	return text
}

// oneLine keeps the end of a server's words, made safe for a log line or a terminal.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	return string(line[max(0, len(line)-300):])
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-8<<10):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
