package coop

import (
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

const deferral = `[{"obligation_id": "ob-7", "action": "defer", "reason": "Tests are still running."}]`

// answers gives what each is refused for, or nothing if it is sound.
var answers = map[string]string{
	decisionsOpen + deferral + decisionsClose:                                                "",
	"검토했습니다.\r\n" + decisionsOpen + "\r\n" + deferral + "\r\n" + decisionsClose:              "",
	decisionsOpen + "\n```json\n" + deferral + "\n```\n" + decisionsClose + " Ok":            "",
	decisionsOpen + `[{"obligation_id":null,"reason":"[/COOP_DECISIONS]"}]` + decisionsClose: "",

	deferral: "no decisions envelope",
	strings.Repeat(decisionsOpen+deferral+decisionsClose, 2): "two decisions envelopes",
	decisionsOpen + "[]" + decisionsClose:                    "is empty",
	decisionsOpen + "null" + decisionsClose:                  "is empty",
	decisionsOpen + deferral:                                 "closing marker",
	decisionsOpen + deferral[:30]:                            "bad JSON",
	decisionsOpen + `{"action":"defer"}` + decisionsClose:    "list of objects",
	decisionsOpen + `[{"seconds":"60"}]` + decisionsClose:    "seconds cannot be a JSON string",
}

func TestEnvelopes(t *testing.T) {
	for answer, refusal := range answers {
		decisions, err := parseEnvelope(answer)
		if refusal == "" && (err != nil || len(decisions) != 1) || refusal != "" && (err == nil || !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%q gave %+v and %v, want the refusal %q", answer, decisions, err, refusal)
		}
	}
}

func TestEveryActionIsShownWithAnExampleThatParses(t *testing.T) {
	for _, action := range messages.AllActions() {
		text := wakeText("Sam", ReviewFacts{Authority: []messages.Action{action}})
		decisions, err := parseEnvelope(text)
		if err != nil || decisions[0].Action != action || must(findAction(action)).guide == "" {
			t.Errorf("%s: the example is %+v, %v", action, decisions, err)
		}
	}
}

func FuzzParseEnvelope(f *testing.F) {
	for answer := range answers {
		f.Add(answer)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if embedded := embed(text); slices.ContainsFunc([]string{decisionsOpen, decisionsClose, reviewOpen, reviewClose},
			func(marker string) bool { return strings.Contains(embedded, marker) }) {
			t.Errorf("as a worker's text it forms a marker: %s", embedded)
		}
		decisions, err := parseEnvelope(text)
		if err != nil {
			if messages.RefusalOf(err) != messages.Invalid || decisions != nil {
				t.Errorf("got %+v with the error %v", decisions, err)
			}
			return
		}
		written := WriteEnvelope(decisions...)
		if again, err := parseEnvelope(written); err != nil || len(decisions) == 0 || WriteEnvelope(again...) != written {
			t.Errorf("%s reads back as %+v, %v", written, again, err)
		}
	})
}
