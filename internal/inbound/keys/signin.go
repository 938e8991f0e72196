package keys

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	codeLife   = time.Hour
	cookieLife = 90 * 24 * time.Hour
)

// NewSignInCode returns a code that [Ring.SignIn] takes once, within an hour.
func (r *Ring) NewSignInCode() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(r.codes, func(_ string, ends time.Time) bool { return now.After(ends) })
	code := strings.ToLower(rand.Text())
	r.codes[hash(code)] = now.Add(codeLife)
	return code
}

// SignIn spends a code and returns the owner's cookie. The cookie is signed
// with the owner's key, so it outlives restarts and ends when that key changes.
func (r *Ring) SignIn(code string) (*http.Cookie, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ends := r.codes[hash(code)]
	delete(r.codes, hash(code))
	if time.Now().After(ends) {
		return nil, false
	}
	expiry := strconv.FormatInt(time.Now().Add(cookieLife).Unix(), 10)
	return &http.Cookie{
		Name: r.cookieName(), Value: expiry + "." + r.sign(expiry), Path: "/",
		MaxAge: int(cookieLife.Seconds()), HttpOnly: true,
		// Strict would make a link opened from a phone's chat app arrive signed out.
		SameSite: http.SameSiteLaxMode,
	}, true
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
