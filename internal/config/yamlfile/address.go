package yamlfile

import (
	"net/url"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/envname"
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

// Secret reads the name of an environment variable.
func (d *Decoder) Secret(into *string) Setter {
	return func(v Node) {
		*into = d.Scalar(v)
		if !envname.Valid(*into) {
			d.Fail(v.Line, "%s %s", v.Key, envname.Advice)
		}
		d.Secrets = append(d.Secrets, *into)
	}
}
