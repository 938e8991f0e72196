package api

import (
	"regexp"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
)

type rewording struct {
	// said matches what huma says of a field, and plain is what follows the field's name instead.
	said  *regexp.Regexp
	plain string
}

var rewordings = sync.OnceValue(func() (all []rewording) {
	for _, pair := range [][2]string{
		{`required \w+ parameter is missing`, "is required"},
		{`unexpected property|unknown query parameter`, "is not a field that this takes"},
		{`expected string`, "must be text"},
		{`expected integer|invalid integer`, "must be a whole number"},
		{`expected number|invalid float.*`, "must be a number"},
		{`expected boolean|invalid boolean`, "must be true or false"},
		{`expected array`, "must be a list"},
		{`expected object`, "must be a JSON object"},
		{`expected value to be one of "(.*)"`, "must be one of $1"},
		{`expected number >= (.*)`, "must be at least $1"},
		{`expected number <= (.*)`, "must be at most $1"},
		{`expected (?:array )?length >= 1`, "cannot be empty"},
		{`expected length <= (.*)`, "must have at most $1 characters"},
		{`expected array length <= (.*)`, "must have at most $1 entries"},
		{`expected string to be RFC 3339 date-time|invalid date/time .*`, "must be a time such as 2030-01-31T09:00:00Z"},
		{`expected (?:string|value) to (.*)`, "must $1"},
		{`(?:invalid value: )?(.*)`, "is not right: $1"},
	} {
		all = append(all, rewording{regexp.MustCompile(`(?s)^(?:` + pair[0] + `)$`), pair[1]})
	}
	return all
})

// reword makes a sentence, which starts with the field's name, of what validation found.
// A field that is missing is located at itself, so that a page can mark it.
func reword(detail *huma.ErrorDetail) {
	if rest, missing := strings.CutPrefix(detail.Message, "expected required property "); missing {
		detail.Location += "." + strings.TrimSuffix(rest, " to be present")
		detail.Message = fieldAt(detail.Location) + " is required"
		return
	}
	for _, r := range rewordings() {
		if r.said.MatchString(detail.Message) {
			detail.Message = fieldAt(detail.Location) + " " + r.said.ReplaceAllString(detail.Message, r.plain)
			return
		}
	}
}

// fieldAt names a location such as query.limit or body[0].reason as its sender would.
func fieldAt(location string) string {
	if _, field, found := strings.Cut(location, "."); found && !strings.HasPrefix(location, "body[") {
		return field
	}
	if entry, found := strings.CutPrefix(location, "body["); found {
		return "[" + entry
	}
	return "the request"
}
