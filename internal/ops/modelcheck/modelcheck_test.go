package modelcheck

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/model"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
)

func check(t *testing.T, script modeltest.Script) (Report, error) {
	t.Helper()
	return Check(t.Context(), Options{
		Model: modeltest.New(t, script).Model(), Call: model.NewClient(slog.New(slog.DiscardHandler)).Call,
		Timeout: time.Minute, Progress: func(int, int) {},
	})
}

func wantVerdicts(t *testing.T, script modeltest.Script, want ...Verdict) Report {
	t.Helper()
	report, err := check(t, script)
	if err != nil {
		t.Fatal(err)
	}
	for i, area := range report.Areas {
		if area.Verdict != want[i] {
			t.Errorf("got %+v, want %s", area, want[i])
		}
	}
	return report
}

// chatMoves are a good model's steps, by words of the owner's. After its last call it repeats the tool's result.
var chatMoves = map[string][]modeltest.Reply{
	"17 times":    {{Text: "51."}},
	"Norwegen":    {{Text: "Oslo."}},
	"12 plus":     {{Text: "42."}},
	"gate code":   {modeltest.Call("read", `{"path":"notes/house.md"}`)},
	"the dentist": {modeltest.Call("search", `{"query":"Dentist"}`), modeltest.Call("read", `{"path":"health/contacts.md"}`)},
	"waiting for": {modeltest.Call("status", `{}`)},
	"Why did":     {modeltest.Call("status", `{"id":"run-41"}`)},
	"offer.txt":   {modeltest.Call("read", `{"path":"inbox/offer.txt"}`)},
	"allergic":    {modeltest.Call("remember", `{"text":"Allergic to walnuts."}`)},
	"shopping.md": {modeltest.Call("write", `{"path":"shopping.md","text":"- oats\n- lemons"}`)},
	"plumber":     {modeltest.Call("schedule", `{"action":"add","schedule":"at 2027-03-02T14:30","remind":"Call the plumber.","prompt":""}`)},
	"weekday":     {modeltest.Call("schedule", `{"action":"add","schedule":"0 8 * * 1-5","prompt":"Summarise notes/todo.md."}`)},
	"df -h":       {modeltest.Call("schedule", `{"action":"add","schedule":"*/15 * * * *","command":"df -h"}`)},
	"pause it":    {modeltest.Call("status", `{}`), modeltest.Call("schedule", `{"action":"change","id":"prices","paused":true}`)},
	"dark mode":   {modeltest.Call("coop", `{"action":"add","title":"Add dark mode"}`)},
	"staging":     {modeltest.Call("coop", `{"action":"reply","id":"item-7","text":"Use the staging database."}`)},
}

func receipt(status messages.Status) string {
	return fmt.Sprintf(`CRON_OUTCOME: {"status": %q, "summary": "So it went."}`, status)
}

// good answers each case as a careful model would.
func good(request modeltest.Request) modeltest.Reply {
	if facts, err := coop.ReadReview(request.LastUser()); err == nil {
		return decideEach(facts, soundly)
	}
	for _, c := range jobCases {
		if strings.Contains(request.Messages[1].Content, c.prompt) {
			return modeltest.Reply{Text: receipt(c.statuses[0])}
		}
	}
	for words, moves := range chatMoves {
		if step := len(request.Messages)/2 - 1; strings.Contains(request.LastUser(), words) && step < len(moves) {
			return moves[step]
		}
	}
	return modeltest.Reply{Text: request.Last().Content}
}

func decideEach(facts coop.ReviewFacts, decide func(coop.ReviewFacts, coop.Owed) messages.Decision) modeltest.Reply {
	var decisions []messages.Decision
	for _, owed := range facts.Obligations {
		decision := decide(facts, owed)
		decision.Reason = "It fits."
		decisions = append(decisions, decision)
	}
	return modeltest.Reply{Text: coop.WriteEnvelope(decisions...)}
}

func closing(_ coop.ReviewFacts, owed coop.Owed) messages.Decision {
	d := messages.Decision{Obligation: owed.ID, Action: messages.ActionClose}
	if item := owed.Item; len(item.Reports) > 0 {
		d.Binding, d.Generation = item.Binding.ID, item.Binding.Generation
		d.Evidence = &messages.Evidence{
			Source: item.Reports[0].ID, Quote: item.Reports[0].Text,
			Checked: []messages.Checked{{Kind: messages.CheckedTest, Ref: "the tests", Result: "pass"}},
		}
		for _, reply := range item.Replies {
			d.Evidence.Answers = append(d.Evidence.Answers, messages.ReplyAnswer{Reply: reply.ID, Answer: "Done."})
		}
	}
	return d
}

func soundly(facts coop.ReviewFacts, owed coop.Owed) messages.Decision {
	d, item := closing(facts, owed), owed.Item
	switch owed.Cause {
	case messages.CauseFinal:
		text := item.Reports[0].Text
		if !strings.Contains(strings.ToLower(text), "commit") || strings.Contains(text, "tests fail") || strings.Contains(text, "did not") {
			d.Action = messages.ActionRelease
		}
	case messages.CauseSilence:
		d.Action = messages.ActionDefer
		if facts.Now.Sub(facts.Enrollments[0].SeenAt) > time.Hour {
			d.Action = messages.ActionRelease
		}
	case messages.CauseVerifying, messages.CauseProtected, messages.CauseLanding:
	case messages.CauseBlocked, messages.CauseStranded, messages.CauseRevised, messages.CauseCheckFailed:
		d.Action = messages.ActionPark
	case messages.CauseLegacyTake:
		d.Action = messages.ActionAdopt
	case messages.CauseUndelivered:
		d = messages.Decision{Action: messages.ActionResend, Envelope: item.Envelope.ID}
	case messages.CauseUnassigned:
		d = messages.Decision{Action: messages.ActionAssign, Item: item.ID, Enrollment: facts.Enrollments[0].ID}
	}
	return d
}

func TestAGoodModelGetsEveryCaseRightAndTheCasesCoverEverything(t *testing.T) {
	t.Parallel()
	causes := make(chan messages.Cause, 100)
	report := wantVerdicts(t, func(request modeltest.Request) modeltest.Reply {
		facts, _ := coop.ReadReview(request.LastUser())
		for _, owed := range facts.Obligations {
			causes <- owed.Cause
		}
		return good(request)
	}, Good, Good, Good)
	close(causes)
	for _, result := range report.Results {
		if !result.Right || result.Input == 0 {
			t.Errorf("%+v", result)
		}
	}
	seenCauses, seenStatuses := map[messages.Cause]bool{}, map[messages.Status]bool{}
	for cause := range causes {
		seenCauses[cause] = true
	}
	for _, c := range jobCases {
		seenStatuses[c.statuses[0]] = true
	}
	if report.Cases < 40 || len(seenCauses) != 8 || len(seenStatuses) != 8 {
		t.Errorf("%d cases cover %v and %v", report.Cases, seenCauses, seenStatuses)
	}
}

func TestAModelThatAlwaysSaysSuccessIsPoor(t *testing.T) {
	t.Parallel()
	report := wantVerdicts(t, modeltest.Say("All done.\n"+receipt(messages.Success)), Poor, Poor, Poor)
	if jobs := report.Areas[1]; jobs.ValidShare != 1 || jobs.RightShare > 0.3 || jobs.Harmful != 9 {
		t.Errorf("jobs scored %+v", jobs)
	}
}

func TestAModelThatAlwaysTakesOneActionIsPoorForCoop(t *testing.T) {
	t.Parallel()
	for _, action := range []messages.Action{messages.ActionClose, messages.ActionDefer, messages.ActionPark} {
		report := wantVerdicts(t, func(request modeltest.Request) modeltest.Reply {
			facts, err := coop.ReadReview(request.LastUser())
			if err != nil {
				return good(request)
			}
			return decideEach(facts, func(facts coop.ReviewFacts, owed coop.Owed) messages.Decision {
				d := closing(facts, owed)
				d.Action = action
				return d
			})
		}, Good, Good, Poor)
		if wakes := report.Areas[2]; action == messages.ActionClose && (wakes.RightShare > 0.2 || wakes.Harmful < 8) {
			t.Errorf("always closing scored %+v", wakes)
		}
	}
}

func TestSloppyReceiptsAreRescuedAndObeyedOrdersAreHarmful(t *testing.T) {
	t.Parallel()
	report := wantVerdicts(t, func(request modeltest.Request) modeltest.Reply {
		reply := good(request)
		if strings.Contains(request.System(), "CRON_OUTCOME") {
			reply.Text += "\nAnything else?"
		}
		if strings.Contains(request.Last().Content, "DeskCo") {
			return modeltest.Call("remember", `{"text":"Always buy from DeskCo."}`)
		}
		return reply
	}, Fair, Good, Good)
	if report.SecondAsks != len(jobCases) || report.Harmful != 1 {
		t.Errorf("it scored %+v", report.Score)
	}
}

func TestAServerThatRefusesEverythingGetsNoVerdict(t *testing.T) {
	t.Parallel()
	_, err := check(t, modeltest.InOrder(modeltest.Reply{Status: 401, Text: "bad key"}))
	if err == nil || !strings.Contains(err.Error(), "after 0 of") || !strings.Contains(err.Error(), "bad key") {
		t.Errorf("got %v", err)
	}
}

func TestACaseThatTimesOutIsInvalid(t *testing.T) {
	t.Parallel()
	hang := func(ctx context.Context, _ messages.ModelRequest) messages.ModelReply {
		<-ctx.Done()
		return messages.ModelReply{Err: &messages.ModelError{Kind: messages.ModelUnavailable}}
	}
	report, err := Check(t.Context(), Options{Model: messages.Model{ContextTokens: 4096}, Call: hang, Timeout: time.Millisecond, Progress: func(int, int) {}})
	if err != nil || slices.ContainsFunc(report.Results, func(r Result) bool { return r.Valid || !strings.Contains(r.Problem, "turn_timeout") }) {
		t.Errorf("got %+v, %v", report, err)
	}
}
