package config

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
)

// reader turns a file's nodes into settings.
type reader struct {
	*yamlfile.Decoder
	secrets  []string
	warnings []string
}

// url never repeats the address in an error: a webhook's is often a secret.
func (r *reader) url(into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		*into = r.Scalar(v)
		if !isWebURL(*into) {
			r.Fail(v.Line, "%s must be an address that starts with http:// or https://", v.Key)
		}
	}
}

// baseURL reads an address that paths will be added to.
func (r *reader) baseURL(into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		r.url(into)(v)
		*into = strings.TrimRight(*into, "/")
		if parsed, err := url.Parse(*into); err == nil && parsed.User != nil || strings.ContainsAny(*into, "?#") {
			r.Fail(v.Line, "%s cannot hold a password, a query or a fragment", v.Key)
		}
	}
}

func isWebURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Hostname() != ""
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// secret reads the name of an environment variable. What is not a name may be
// the secret itself, so it is not repeated.
func (r *reader) secret(into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		*into = r.Scalar(v)
		if !variableName.MatchString(*into) {
			r.Fail(v.Line, "%s takes the name of an environment variable, such as MY_SECRET, with no $ and never the secret itself", v.Key)
		}
		r.secrets = append(r.secrets, *into)
	}
}
