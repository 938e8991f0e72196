package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
)

type coopDecideCmd struct {
	Action  string `arg:"" optional:"" help:"One of the actions above."`
	Subject string `arg:"" optional:"" help:"The item that it applies to; for retire, the session from pippa coop workers."`

	Reason      string                `help:"Why." default:"The owner decided so."`
	For         messages.Duration     `help:"When to look again." placeholder:"DURATION"`
	Message     string                `help:"The line for Master Chief." placeholder:"TEXT"`
	To          messages.EnrollmentID `help:"The session, from pippa coop workers." placeholder:"SESSION"`
	Disposition messages.ItemState    `help:"done, or closed if it is no longer needed." placeholder:"STATE"`
	Quote       string                `help:"Words from a report or reply that show it is finished." placeholder:"TEXT"`
	Checked     []string              `help:"What you looked at, such as 'test:go test:all pass'. KIND is commit, test or served." sep:"none" placeholder:"KIND:REF:RESULT"`
	Answer      map[string]string     `help:"For a todo, how each reply was dealt with." mapsep:"none" placeholder:"REPLY=TEXT"`
	Override    bool                  `help:"Close and land a project's item that has no passing verification. It is recorded."`
	File        *os.File              `help:"Apply a JSON list of decisions instead; - reads standard input." placeholder:"FILE"`
}

var decisionFlags = map[coop.Field]string{
	coop.FieldSeconds: "--for", coop.FieldMessage: "--message", coop.FieldWorker: "--to",
	coop.FieldEvidence: "--quote --checked --answer --disposition --override",
}

// Help lists each action with its subject and its flags.
func (*coopDecideCmd) Help() string {
	text := "The actions:\n"
	for _, action := range coop.Actions {
		subject := "ITEM"
		if action.Target == coop.OnEnrollment {
			subject = "SESSION"
		}
		text += fmt.Sprintf("\n\t%-18s %s", string(action.Name)+" "+subject, action.Label)
		for _, field := range action.Fields {
			text += " (" + decisionFlags[field] + ")"
		}
	}
	return text
}

func (c *coopDecideCmd) Run(a *app) error {
	decisions, err := c.decisions(a)
	if err != nil {
		return err
	}
	events, err := call[client.List[messages.CoopEvent]](a, http.MethodPost, "/v1/coop/decisions", decisions)
	if err != nil {
		return err
	}
	return a.show(events, func() {
		for _, event := range events.Items {
			a.printf("Recorded %s on %s.\n", event.Action, cmp.Or(string(event.Item), event.Session))
		}
	})
}

func (c *coopDecideCmd) decisions(a *app) (json.RawMessage, error) {
	switch {
	case c.File != nil && c.Action == "":
		return readDecisions(c.File)
	case c.File != nil || c.Subject == "":
		return nil, errors.New("give an action and its subject, as in `pippa coop decide release item-3`, or --file alone")
	}
	decision, err := c.decision(a)
	if err != nil {
		return nil, err
	}
	return json.Marshal([]messages.Decision{decision})
}

func readDecisions(file *os.File) (json.RawMessage, error) {
	saved, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(file.Name(), saved)
	if err != nil {
		return nil, err
	}
	var decisions json.RawMessage
	if err := json.Unmarshal([]byte(text), &decisions); err != nil {
		return nil, fmt.Errorf("%s is not JSON: %w", file.Name(), err)
	}
	return decisions, nil
}

// decision reads the item's current binding, so the owner need not type it.
func (c *coopDecideCmd) decision(a *app) (messages.Decision, error) {
	action, err := coop.ActionNamed(messages.Action(c.Action))
	if err != nil {
		return messages.Decision{}, err
	}
	d := messages.Decision{Action: action.Name, Reason: c.Reason, Message: c.Message, Disposition: c.Disposition, Enrollment: c.To, Override: c.Override}
	if c.For != 0 {
		d.Seconds = new(int(c.For.Std() / time.Second))
	}
	switch {
	case action.Target == coop.OnEnrollment:
		d.Enrollment = messages.EnrollmentID(c.Subject)
		return d, nil
	case action.Target == coop.OnEnvelope && strings.HasPrefix(strings.ToLower(c.Subject), "envelope-"):
		d.Envelope = messages.EnvelopeID(strings.ToLower(c.Subject))
		return d, nil
	}
	item, err := a.coop().Item(a.ctx, messages.ItemID(strings.ToLower(c.Subject)))
	if err != nil {
		return d, err
	}
	d.Item = item.ID
	if action.Target == coop.OnEnvelope {
		if item.Envelope == nil {
			return d, fmt.Errorf("nothing about %s was sent to a worker", item.ID)
		}
		d.Envelope = item.Envelope.ID
	}
	if item.Binding != nil {
		d.Binding, d.Generation = item.Binding.ID, item.Binding.Generation
	}
	if action.Takes(coop.FieldEvidence) && (!c.Override || c.Quote != "") {
		d.Evidence, err = c.evidence(item)
	}
	return d, err
}

func (c *coopDecideCmd) evidence(item messages.ItemDetail) (*messages.Evidence, error) {
	evidence := &messages.Evidence{Quote: c.Quote}
	for _, report := range item.Reports {
		if strings.Contains(report.Text, c.Quote) {
			evidence.Source = report.ID
		}
	}
	for _, reply := range item.Replies {
		if strings.Contains(reply.Text, c.Quote) {
			evidence.Source = reply.ID
		}
	}
	if c.Quote == "" || evidence.Source == "" || len(c.Checked) == 0 {
		return nil, fmt.Errorf("%s needs --quote with words from a report or reply (`pippa coop show %s`), "+
			"and --checked, such as 'test:go test:all pass'", c.Action, item.ID)
	}
	for _, typed := range c.Checked {
		// The ref may be a URL, with colons of its own.
		kind, rest, _ := strings.Cut(typed, ":")
		last := strings.LastIndex(rest, ":")
		if last < 0 {
			return nil, fmt.Errorf("--checked is KIND:REF:RESULT, not %q", typed)
		}
		evidence.Checked = append(evidence.Checked, messages.Checked{Kind: messages.CheckKind(kind), Ref: rest[:last], Result: rest[last+1:]})
	}
	for _, reply := range slices.Sorted(maps.Keys(c.Answer)) {
		evidence.Answers = append(evidence.Answers, messages.ReplyAnswer{Reply: messages.SourceID(reply), Answer: c.Answer[reply]})
	}
	return evidence, nil
}
