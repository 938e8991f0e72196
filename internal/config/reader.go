package config

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/messages"
)

// reader turns values into settings. It keeps the first fault, so that the
// sections need not check after each key.
type reader struct {
	file     string
	anchors  map[string]value
	secrets  []string
	warnings []string
	err      error
}

func (r *reader) fail(at value, format string, args ...any) {
	if r.err == nil {
		r.err = &textfile.Error{File: r.file, Line: max(at.line, 1), Message: fmt.Sprintf(format, args...)}
	}
}

// setter takes the value of one key.
type setter func(value)

// fields lists the keys that a mapping may have.
type fields map[string]setter

// read gives each entry to its setter. A key with no value keeps its default.
func (r *reader) read(section value, known fields) {
	for _, entry := range r.entries(section) {
		set, ok := known[entry.key]
		if !ok {
			r.fail(entry, "%s", UnknownKey(entry.key, slices.Sorted(maps.Keys(known))))
		} else if entry.shape != null {
			set(entry)
		}
	}
}

func (r *reader) entries(section value) []value {
	if section.shape != mapping && section.shape != null {
		r.fail(section, "expected keys with values here, each as `key: value` with a space after the colon")
	}
	if r.err != nil {
		return nil
	}
	return section.children
}

func (r *reader) section(known fields) setter { return func(v value) { r.read(v, known) } }

// require refuses a section that lacks one of these keys.
func (r *reader) require(section value, keys ...string) {
	for _, key := range keys {
		if entry := section.at(key); entry.key != key || strings.TrimSpace(entry.text) == "" {
			r.fail(section, "%s needs %s", section.key, key)
		}
	}
}

func (r *reader) scalar(v value) string {
	if v.shape == list || v.shape == mapping {
		r.fail(v, "%s takes one value; put text that starts with [ or { or holds \": \" in quotes", v.key)
	}
	return strings.TrimSpace(v.text)
}

func text[T ~string](r *reader, into *T) setter {
	return func(v value) { *into = T(r.scalar(v)) }
}

// word reads a name or an enum's value, whose letter case does not matter.
func word[T ~string](r *reader, into *T) setter {
	return func(v value) { *into = T(strings.ToLower(r.scalar(v))) }
}

func oneOf[T ~string](r *reader, into *T, legal ...T) setter {
	return func(v value) {
		word(r, into)(v)
		if !slices.Contains(legal, *into) {
			r.fail(v, "%s cannot be %q; use %s", v.key, *into, either(legal))
		}
	}
}

func either[T ~string](choices []T) string {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}

func (r *reader) flag(into *bool) setter {
	return func(v value) {
		switch strings.ToLower(r.scalar(v)) {
		case "true", "yes", "on":
			*into = true
		case "false", "no", "off":
			*into = false
		default:
			r.fail(v, "%s cannot be %q; use true or false", v.key, v.text)
		}
	}
}

func whole[T int | int64](r *reader, into *T, least, most T) setter {
	return func(v value) {
		number, err := strconv.ParseInt(strings.ReplaceAll(r.scalar(v), "_", ""), 10, 64)
		*into = T(number)
		if err != nil {
			r.fail(v, "%s cannot be %q; write a whole number in digits alone", v.key, v.text)
		} else if *into < least || *into > most {
			r.fail(v, "%s must be from %d to %d", v.key, least, most)
		}
	}
}

func (r *reader) duration(into *messages.Duration, least time.Duration) setter {
	return func(v value) {
		var err error
		*into, err = messages.ParseDuration(r.scalar(v))
		if err != nil {
			r.fail(v, "%s: %v", v.key, err)
		} else if into.Std() < least {
			r.fail(v, "%s must be at least %s", v.key, least)
		}
	}
}

func (r *reader) plain(into *string) setter { return text(r, into) }

func (r *reader) list(into *[]string, each func(*string) setter) setter {
	return func(v value) {
		if v.shape != list {
			r.fail(v, "%s takes a list, as in %s: [first, second]", v.key, v.key)
		}
		*into = make([]string, len(v.children))
		for i, item := range v.children {
			item.key = "each entry of " + v.key
			each(&(*into)[i])(item)
		}
	}
}

// url never repeats the address in an error: a webhook's is often a secret.
func (r *reader) url(into *string) setter {
	return func(v value) {
		*into = r.scalar(v)
		if !isWebURL(*into) {
			r.fail(v, "%s must be an address that starts with http:// or https://", v.key)
		}
	}
}

// baseURL reads an address that paths will be added to.
func (r *reader) baseURL(into *string) setter {
	return func(v value) {
		r.url(into)(v)
		*into = strings.TrimRight(*into, "/")
		if parsed, err := url.Parse(*into); err == nil && parsed.User != nil || strings.ContainsAny(*into, "?#") {
			r.fail(v, "%s cannot hold a password, a query or a fragment", v.key)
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
func (r *reader) secret(into *string) setter {
	return func(v value) {
		*into = r.scalar(v)
		if !variableName.MatchString(*into) {
			r.fail(v, "%s takes the name of an environment variable, such as MY_SECRET, with no $ and never the secret itself", v.key)
		}
		r.secrets = append(r.secrets, *into)
	}
}
