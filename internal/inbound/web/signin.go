package web

import (
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// signIn trades a one-time code for the owner's cookie.
func (s *site) signIn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if r.Method == http.MethodHead {
		// A link checker must not spend the code.
		return
	}
	code := strings.TrimSpace(r.URL.Query().Get("code"))
	if cookie, err := s.Keys.SignIn(code); err == nil {
		// Behind a proxy that ends TLS, only public_url tells that the browser spoke it.
		cookie.Secure = strings.EqualFold(s.Settings().BaseURL, "https://"+r.Host)
		http.SetCookie(w, cookie)
	} else if caller, _ := s.Keys.Caller(r); caller.Role != messages.RoleOwner {
		s.stop(w, http.StatusUnauthorized, stop{
			Title: "This link does not work", Reason: "Pippa cannot take it: " + err.Error() + ".", SignIn: true,
		})
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// admit reports whether the owner is asking, and answers anyone else.
func (s *site) admit(w http.ResponseWriter, r *http.Request) bool {
	switch caller, known := s.Keys.Caller(r); {
	case !known:
		w.Header().Set("WWW-Authenticate", "Bearer")
		s.stop(w, http.StatusUnauthorized, stop{Title: "Sign in", Reason: "This browser is not signed in to Pippa.", SignIn: true})
	case caller.Role != messages.RoleOwner:
		s.stop(w, http.StatusForbidden, stop{Title: "Not for this key", Reason: "Only the owner can see these pages.", SignIn: true})
	default:
		return true
	}
	return false
}
