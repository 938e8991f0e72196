package importer

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

// timePart is one entry of a field's list: a value, a range or a random range, and a step.
var timePart = lazy.Regexp(`^(\*|\w*)(?:([-~])(\w*))?(?:/(\d+))?$`)

var (
	fieldBounds = [5][2]int{{0, 59}, {0, 23}, {1, 31}, {1, 12}, {0, 6}}
	valueNames  = strings.Fields("sun mon tue wed thu fri sat - jan feb mar apr may jun jul aug sep oct nov dec")
)

// setTiming gives the job a schedule that fires when cronie would, or skips the entry if that is never.
func (e *Entry) setTiming(timing string) {
	fields := strings.Fields(timing)
	for i := 0; i < len(fields) && len(fields) == len(fieldBounds); i++ {
		var parts []string
		for part := range strings.SplitSeq(fields[i], ",") {
			if plain, fires := e.plainPart(part, fieldBounds[i]); fires {
				parts = append(parts, plain)
			} else {
				e.AddNote("the range %.20s runs backwards, so cron never fired in it", part)
			}
		}
		if len(parts) == 0 {
			e.Job = nil
			return
		}
		fields[i] = strings.Join(parts, ",")
	}
	e.Job.Schedule = strings.Join(fields, " ")
}

func (e *Entry) plainPart(part string, bounds [2]int) (plain string, fires bool) {
	found := timePart().FindStringSubmatch(part)
	if found == nil {
		return part, true
	}
	from, through := valueOf(found[1], bounds[0]), valueOf(found[3], bounds[1])
	step, _ := strconv.Atoi(found[4])
	width := bounds[1] - bounds[0] + 1
	switch {
	case found[2] == "~" && from <= through:
		// The same line gets the same value at each import.
		choices := uint32(min(through-from+1, cmp.Or(step, width)))
		plain = strconv.Itoa(from + int(crc32.ChecksumIEEE([]byte(e.Job.ID))%choices))
		if step > 0 {
			plain += "-" + strconv.Itoa(through) + "/" + found[4]
		}
		e.AddNote("the random %.20s is fixed as %s", part, plain)
		return plain, true
	case found[2] == "-" && from > through:
		// A week may end in Sunday.
		return part, bounds[0] == 0 && bounds[1] == 6 && through == 0
	case step > width:
		e.AddNote("%.20s is a longer step than its field has room for, so it is written as what cron did", part)
		return strings.TrimSuffix(part, found[4]) + strconv.Itoa(width), true
	}
	return part, true
}

func valueOf(text string, otherwise int) int {
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	switch index := slices.Index(valueNames, strings.ToLower(text)); {
	case index < 0:
		return otherwise
	case index < 7:
		return index
	default:
		return index - 7
	}
}
