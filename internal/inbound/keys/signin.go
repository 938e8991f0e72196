package keys

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	codeLife   = time.Hour
	cookieLife = 90 * 24 * time.Hour
)

// The reasons that a code is refused.
var (
	ErrNotACode = errors.New("it is incomplete, or is not from this node")
	ErrOldCode  = errors.New("it is more than an hour old")
	ErrUsedCode = errors.New("it was used already")
)

// NewSignInCode returns a code that [Ring.SignIn] takes once, within an hour. It is signed, and so outlives a restart.
func (r *Ring) NewSignInCode() string {
	ends := strconv.FormatInt(time.Now().Add(codeLife).Unix(), 36)
	return r.signedCode(ends + "-" + strings.ToLower(rand.Text()[:8]))
}

// signedCode signs under a prefix, so that a code's signature is never a cookie's.
func (r *Ring) signedCode(stem string) string { return stem + "-" + r.sign("code " + stem)[:32] }

func (r *Ring) spend(code string) error {
	stem := code[:max(strings.LastIndex(code, "-"), 0)]
	ends, _, _ := strings.Cut(stem, "-")
	seconds, err := strconv.ParseInt(ends, 36, 64)
	if err != nil || !hmac.Equal([]byte(code), []byte(r.signedCode(stem))) {
		return ErrNotACode
	}
	r.writing.Lock()
	defer r.writing.Unlock()
	now, spent := time.Now(), messages.SpentCode{Hash: hash(code), Ends: time.Unix(seconds, 0).UTC()}
	if now.After(spent.Ends) {
		return ErrOldCode
	}
	if persistence.SpentCodes.Has(r.store, spent.Hash) {
		return ErrUsedCode
	}
	b := r.store.Batch()
	for old := range persistence.SpentCodes.Scan(r.store, persistence.Range{}) {
		if now.After(old.Ends) {
			persistence.SpentCodes.Delete(b, old.Hash)
		}
	}
	persistence.SpentCodes.Insert(b, spent)
	return b.Commit()
}

// SignIn spends a code and returns the owner's cookie. The cookie is signed
// with the owner's key, so it outlives restarts and ends when that key changes.
func (r *Ring) SignIn(code string) (*http.Cookie, error) {
	if err := r.spend(code); err != nil {
		return nil, err
	}
	expiry := strconv.FormatInt(time.Now().Add(cookieLife).Unix(), 10)
	return &http.Cookie{
		Name: r.cookieName(), Value: expiry + "." + r.sign(expiry), Path: "/",
		MaxAge: int(cookieLife.Seconds()), HttpOnly: true,
		// Strict would make a link opened from a phone's chat app arrive signed out.
		SameSite: http.SameSiteLaxMode,
	}, nil
}

func (r *Ring) signedIn(request *http.Request) bool {
	cookie, err := request.Cookie(r.cookieName())
	if err != nil {
		return false
	}
	expiry, signature, _ := strings.Cut(cookie.Value, ".")
	seconds, err := strconv.ParseInt(expiry, 10, 64)
	return err == nil && time.Now().Unix() < seconds && hmac.Equal([]byte(signature), []byte(r.sign(expiry)))
}

// cookieName differs between nodes, because browsers share cookies across a host's ports.
func (r *Ring) cookieName() string { return "pippa_" + r.sign("name")[:8] }

func (r *Ring) sign(text string) string {
	mac := hmac.New(sha256.New, []byte(r.Owner))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}
