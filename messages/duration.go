package messages

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration is a length of time written like 90s, 15m or 30d.
type Duration time.Duration

const (
	day = 24 * time.Hour
	// longest bounds the whole and not its parts, so that a duration parses however it is written back.
	longest = 73000 * day
)

// ParseDuration reads Go's duration syntax, with an optional leading count of days.
func ParseDuration(text string) (Duration, error) {
	refusal := fmt.Errorf("%q is not a duration; write one like 90s, 15m, 2h or 30d", text)
	rest := strings.ToLower(strings.Join(strings.Fields(text), ""))
	var total time.Duration
	if count, after, found := strings.Cut(rest, "d"); found {
		days, err := strconv.ParseUint(count, 10, 32)
		if err != nil || days > uint64(longest/day) {
			return 0, refusal
		}
		total, rest = time.Duration(days)*day, after
		if rest == "" {
			return Duration(total), nil
		}
	}
	part, err := time.ParseDuration(rest)
	if err != nil || part < 0 || part > longest-total {
		return 0, refusal
	}
	return Duration(total + part), nil
}

// Std converts to the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

func (d Duration) String() string {
	if d > 0 && d.Std()%day == 0 {
		return strconv.Itoa(int(d.Std()/day)) + "d"
	}
	text := d.Std().String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// MarshalText implements [encoding.TextMarshaler]. It refuses what could not be read back.
func (d Duration) MarshalText() ([]byte, error) {
	if d < 0 || d.Std() > longest {
		return nil, fmt.Errorf("the duration %s is out of range", d)
	}
	return []byte(d.String()), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDuration(string(text))
	return err
}
