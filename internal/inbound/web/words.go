package web

import (
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"time"
)

// How much of a text is shown in a list, and on the page that is about it.
const (
	briefBytes   = 300
	excerptBytes = 4 << 10
)

func brief(text string) string   { return shorten(text, briefBytes) }
func excerpt(text string) string { return shorten(text, excerptBytes) }

func shorten(text string, limit int) string {
	if head, cut := clip(text, limit); cut {
		return head + "…"
	}
	return text
}

// plainWords replaces those names on the wire that would not read as English.
var plainWords = map[string]string{
	"approval_required": "needs approval",
	"noop":              "nothing to do",
	"unknown":           "outcome unknown",
	"served":            "result",
}

// words is any status, state or cause as the owner reads it.
func words(name any) string {
	text := fmt.Sprint(name)
	if plain, ok := plainWords[text]; ok {
		return plain
	}
	return strings.ReplaceAll(text, "_", " ")
}

// tone is the style class that colours a status, state or cause.
func tone(name any) string {
	switch fmt.Sprint(name) {
	case "success", "done", "applied", "final":
		return "good"
	case "question", "reminder", "running", "held", "submitted", "progress":
		return "ask"
	case "approval_required", "blocked", "flapping", "missed", "unknown", "uncertain", "interrupted":
		return "warn"
	case "failed", "undeliverable":
		return "bad"
	default:
		return "quiet"
	}
}

// number groups a count's digits in threes.
func number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number(n) + " " + noun + "s"
}

// zoneName names the owner's zone. The machine's own has no name but its abbreviation.
func (s *site) zoneName() string {
	zone := s.Settings().Zone
	if zone == time.Local {
		return time.Now().Format("MST")
	}
	return zone.String()
}

// when is a time on the owner's clock, to the minute.
func (s *site) when(at time.Time) template.HTML {
	return timeOnItsClock(at.In(s.Settings().Zone), "15:04")
}

// instant is when, with the seconds that a short schedule needs.
func (s *site) instant(at time.Time) template.HTML {
	if at.Second() == 0 {
		return s.when(at)
	}
	return timeOnItsClock(at.In(s.Settings().Zone), time.TimeOnly)
}
