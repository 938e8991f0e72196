package demo

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

const introduction = `I am a **scripted** stand-in for a model, so I only match a few phrases. Try:

- “What needs me?”
- “Remind me to stretch every 30 seconds”
- “Add a job to check the news every day at 8:00”
- “Have a worker tidy the README”

For a real one, run ` + "`pippa serve --model ollama/NAME`."

var (
	// enginePreface is the reports and the time that the engine puts before what the owner wrote.
	enginePreface = lazy.Regexp(`(?ms)\A.*^\[[^\n]*\]\n`)

	wantsReminder = lazy.Regexp(`(?is)^.*?\bremind me\b(?:\s+(?:to|about|of)\b)?`)
	wantsJob      = lazy.Regexp(`(?is)^.*?\b(?:(?:add|create|make|set up|schedule|new)\b.*?\bjob|schedule)\b(?:\s+(?:to|that|for)\b)?`)
	wantsWorker   = lazy.Regexp(`(?is)^.*?\b(?:a worker|delegate|coop item|(?:add|create) an? (?:item|task|todo))\b(?:\s+to\b)?`)
	wantsStatus   = lazy.Regexp(`(?i)\b(needs?|status|happen\w*|going on|what.?s up|wrong|fail\w*|why)\b`)
)

// talk plays the model when the owner speaks.
func (s *script) talk(request modeltest.Request) modeltest.Reply {
	if request.Last().Role == "tool" {
		return s.afterTool(request)
	}
	text := strings.TrimSpace(enginePreface().ReplaceAllString(request.LastUser(), ""))
	switch {
	case wantsWorker().MatchString(text):
		return call(messages.ToolCoop, map[string]string{"action": "add", "title": sentence(wantsWorker().ReplaceAllString(text, ""), "A sample task")})
	case strings.Contains(request.System(), "Coop chief"):
		return s.steer(text)
	case wantsReminder().MatchString(text):
		return addJob("remind", wantsReminder().ReplaceAllString(text, ""))
	case wantsJob().MatchString(text), interval().MatchString(text):
		return addJob("prompt", wantsJob().ReplaceAllString(text, ""))
	case wantsStatus().MatchString(text):
		return call(messages.ToolStatus, struct{}{})
	default:
		return speak(introduction)
	}
}

func (s *script) afterTool(request modeltest.Request) modeltest.Reply {
	result := "\n\n```\n" + request.Last().Content + "\n```"
	switch request.Messages[len(request.Messages)-2].ToolCalls[0].Function.Name {
	case messages.ToolSchedule:
		return speak("I asked the scheduler for that, and it answered as below. [Jobs](/jobs) lists them all." + result)
	case messages.ToolCoop:
		return speak("I handed that to [Coop](/coop), where an idle worker will be given it." + result)
	default:
		return speak(s.whatNeedsYou())
	}
}

func (s *script) whatNeedsYou() string {
	needs := view.Needs(s.store.Load(), view.Page[string]{Limit: 10}).Items
	if len(needs) == 0 {
		return "Nothing needs you. The [jobs](/jobs) go on quietly."
	}
	lines := []string{"These need you; every other run was quiet.\n"}
	for _, need := range needs {
		lines = append(lines, fmt.Sprintf("- [%s](%s): %s", need.Name, need.Link, need.Summary))
	}
	return strings.Join(lines, "\n")
}

// addJob calls the schedule tool for a job whose action is "remind" or "prompt".
func addJob(action, text string) modeltest.Reply {
	schedule, rest := readTiming(text, time.Now())
	task := sentence(rest, "A sample job")
	return call(messages.ToolSchedule, map[string]string{"action": "add", "name": task, "schedule": schedule, action: task})
}

var (
	interval  = lazy.Regexp(`(?i)\b(every|each|in)\s+(\d{1,4}|an?)?\s*(s|m|h|d)(?:ec(?:ond)?s?|in(?:ute)?s?|(?:ou)?rs?|ays?)?\b`)
	timeOfDay = lazy.Regexp(`(?i)\bat\s+(\d{1,2})(?::(\d\d))?\s*(am|pm)?\b`)
	daily     = lazy.Regexp(`(?i)\b((every|each) (day|morning|evening|night)|daily)\b`)
)

// readTiming returns the schedule that the text asks for, and the text without it.
func readTiming(text string, now time.Time) (schedule, rest string) {
	rest = text
	for _, timing := range []*regexp.Regexp{daily(), interval(), timeOfDay()} {
		rest = timing.ReplaceAllString(rest, "")
	}
	if at := timeOfDay().FindStringSubmatch(text); at != nil {
		hour, _ := strconv.Atoi(at[1])
		minute, _ := strconv.Atoi(at[2])
		if half := strings.ToLower(at[3]); half != "" {
			hour = hour%12 + map[string]int{"pm": 12}[half]
		}
		return fmt.Sprintf("%d %d * * *", minute, hour), rest
	}
	if daily().MatchString(text) {
		return "0 9 * * *", rest
	}
	match := interval().FindStringSubmatch(text)
	if match == nil {
		return "every 1m", rest
	}
	count, _ := strconv.Atoi(match[2])
	length := strconv.Itoa(max(count, 1)) + strings.ToLower(match[3])
	if wait, err := messages.ParseDuration(length); err == nil && strings.EqualFold(match[1], "in") {
		return "at " + now.Add(wait.Std()).Format(time.RFC3339), rest
	}
	return "every " + length, rest
}

// sentence tidies what is left of a request into a title.
func sentence(text, otherwise string) string {
	text = strings.TrimPrefix(strings.Trim(strings.Join(strings.Fields(text), " "), " .,:?!"), "to ")
	letters := []rune(cmp.Or(text, otherwise))
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters[:min(len(letters), 80)])
}
