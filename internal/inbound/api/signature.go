package api

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"os"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/pippa-runtime/pippa/internal/view"
)

// admitSigned answers a delivery that lacks the signature which its job demands, and reports whether it may go on.
func (s *server) admitSigned(w http.ResponseWriter, hook view.Address, header http.Header, body []byte) bool {
	if hook.SecretEnv == "" {
		return true
	}
	switch secret := strings.TrimSpace(os.Getenv(hook.SecretEnv)); {
	case secret == "":
		s.Log.Error("a delivery was refused, because the hook's secret is not set", "job", hook.Job, "variable", hook.SecretEnv)
		writeProblem(w, http.StatusServiceUnavailable, "the node lacks this hook's secret; `pippa doctor` says what to set")
	case signedByGitHub(secret, header, body), signedAsStandard(secret, header, body):
		return true
	default:
		writeProblem(w, http.StatusUnauthorized,
			"this hook takes a valid X-Hub-Signature-256, or a webhook-signature with its webhook-id and a webhook-timestamp within five minutes")
	}
	s.Metrics.TriggersRefused.WithLabelValues("signature").Inc()
	return false
}

func signedByGitHub(secret string, header http.Header, body []byte) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return hmac.Equal([]byte(strings.ToLower(header.Get("X-Hub-Signature-256"))), []byte("sha256="+hex.EncodeToString(mac.Sum(nil))))
}

func signedAsStandard(secret string, header http.Header, body []byte) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.Verify(body, header) == nil
}
