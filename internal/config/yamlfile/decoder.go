package yamlfile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

// Decoder turns nodes into values. It keeps the first fault, so that its callers need not check after each key.
type Decoder struct {
	File string
	Err  error
	// Secrets lists the environment variables that [Decoder.Secret] has read the names of.
	Secrets []string
}

// Fail records a fault, unless there is one already.
func (d *Decoder) Fail(line int, format string, args ...any) {
	if d.Err == nil {
		d.Err = &textfile.Error{File: d.File, Line: max(line, 1), Message: fmt.Sprintf(format, args...)}
	}
}

// Setter takes the value of one key.
type Setter func(Node)

// Fields lists the keys that a mapping may have.
type Fields map[string]Setter

// Read gives each entry to its setter. A key with no value keeps its default.
func (d *Decoder) Read(section Node, known Fields) {
	for _, entry := range d.Entries(section) {
		set, ok := known[entry.Key]
		if !ok {
			d.Fail(entry.Line, "%s", UnknownKey(entry.Key, slices.Sorted(maps.Keys(known))))
		} else if entry.Shape != Null {
			set(entry)
		}
	}
}

// Entries returns the entries of a mapping.
func (d *Decoder) Entries(section Node) []Node {
	if section.Shape != Mapping && section.Shape != Null {
		d.Fail(section.Line, "expected keys with values here, each as `key: value` with a space after the colon")
	}
	if d.Err != nil {
		return nil
	}
	return section.Children
}

// Section reads a mapping with these keys.
func (d *Decoder) Section(known Fields) Setter { return func(v Node) { d.Read(v, known) } }

// Require refuses a section that lacks one of these keys.
func (d *Decoder) Require(section Node, keys ...string) {
	for _, key := range keys {
		if entry := section.Entry(key); strings.TrimSpace(entry.Text) == "" {
			d.Fail(section.Line, "%s needs %s", section.Key, key)
		}
	}
}

// Scalar returns a single value, trimmed.
func (d *Decoder) Scalar(v Node) string {
	if v.Shape == List || v.Shape == Mapping {
		d.Fail(v.Line, "%s takes one value; put text that starts with [ or { or holds \": \" in quotes", v.Key)
	}
	return strings.TrimSpace(v.Text)
}

// Text reads text as it was typed.
func Text[T ~string](d *Decoder, into *T) Setter {
	return func(v Node) { *into = T(d.Scalar(v)) }
}

// Word reads a name or an enum's value, whose letter case does not matter.
func Word[T ~string](d *Decoder, into *T) Setter {
	return func(v Node) { *into = T(strings.ToLower(d.Scalar(v))) }
}

// OneOf reads one of the legal words.
func OneOf[T ~string](d *Decoder, into *T, legal ...T) Setter {
	return func(v Node) {
		Word(d, into)(v)
		if !slices.Contains(legal, *into) {
			d.Fail(v.Line, "%s cannot be %.40q; use %s", v.Key, *into, wordlist.Or(legal))
		}
	}
}

// Flag reads true or false.
func (d *Decoder) Flag(into *bool) Setter {
	return func(v Node) {
		switch strings.ToLower(d.Scalar(v)) {
		case "true", "yes", "on":
			*into = true
		case "false", "no", "off":
			*into = false
		default:
			d.Fail(v.Line, "%s cannot be %.40q; use true or false", v.Key, v.Text)
		}
	}
}

// Whole reads a whole number within bounds.
func Whole[T int | int64](d *Decoder, into *T, least, most T) Setter {
	return func(v Node) {
		number, err := strconv.ParseInt(strings.ReplaceAll(d.Scalar(v), "_", ""), 10, 64)
		*into = T(number)
		if err != nil {
			d.Fail(v.Line, "%s cannot be %.40q; write a whole number in digits alone", v.Key, v.Text)
		} else if *into < least || *into > most {
			d.Fail(v.Line, "%s must be from %d to %d", v.Key, least, most)
		}
	}
}

// Duration reads a duration such as 90s.
func (d *Decoder) Duration(into *messages.Duration, least time.Duration) Setter {
	return func(v Node) {
		var err error
		*into, err = messages.ParseDuration(d.Scalar(v))
		if err != nil {
			d.Fail(v.Line, "%s: %v", v.Key, err)
		} else if into.Std() < least {
			d.Fail(v.Line, "%s must be at least %s", v.Key, least)
		}
	}
}

// Plain is [Text] for a string, to pass to [Decoder.List].
func (d *Decoder) Plain(into *string) Setter { return Text(d, into) }

// List reads a list of single values.
func (d *Decoder) List(into *[]string, each func(*string) Setter) Setter {
	return func(v Node) {
		*into = make([]string, len(v.Children))
		for i, item := range d.items(v) {
			each(&(*into)[i])(item)
		}
	}
}

// items returns a list's entries, each with a key for errors to name it by.
func (d *Decoder) items(list Node) []Node {
	if list.Shape != List {
		d.Fail(list.Line, "%s takes a list, as in %s: [first, second], or with a dash before each entry", list.Key, list.Key)
	}
	items := slices.Clone(list.Children)
	for i := range items {
		items[i].Key = "an entry of " + list.Key
	}
	return items
}
