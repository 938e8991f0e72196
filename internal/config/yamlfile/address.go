package yamlfile

import (
	"net/url"
	"regexp"
	"strings"
)

// URL reads a web address. It never repeats the address in an error: a webhook's is often a secret.
func (d *Decoder) URL(into *string) Setter {
	return func(v Node) {
		*into = d.Scalar(v)
		if !IsWebURL(*into) {
			d.Fail(v.Line, "%s must be an address that starts with http:// or https://", v.Key)
		}
	}
}

// BaseURL reads an address that paths will be added to.
func (d *Decoder) BaseURL(into *string) Setter {
	return func(v Node) {
		d.URL(into)(v)
		*into = strings.TrimRight(*into, "/")
		if parsed, err := url.Parse(*into); err == nil && parsed.User != nil || strings.ContainsAny(*into, "?#") {
			d.Fail(v.Line, "%s cannot hold a password, a query or a fragment", v.Key)
		}
	}
}

// IsWebURL reports whether the address is an http or https one, with a host.
func IsWebURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Hostname() != ""
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Secret reads the name of an environment variable. What is not a name may be
// the secret itself, so it is not repeated.
func (d *Decoder) Secret(into *string) Setter {
	return func(v Node) {
		*into = d.Scalar(v)
		if !variableName.MatchString(*into) {
			d.Fail(v.Line, "%s takes the name of an environment variable, such as MY_SECRET, with no $ and never the secret itself", v.Key)
		}
		d.Secrets = append(d.Secrets, *into)
	}
}
