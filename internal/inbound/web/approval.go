package web

import (
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const listedGrants = 20

// argument is one of a tool call's, as the tool gets it.
type argument struct {
	Name  string
	Value template.HTML
}

// callArguments gives no name to a shell's command, or to arguments that are not a JSON object.
func callArguments(tool, arguments string) []argument {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(arguments), &fields) != nil {
		return []argument{{Value: exactly(arguments)}}
	}
	var shown []argument
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text := string(fields[name])
		_ = json.Unmarshal(fields[name], &text) // Anything but a string stays as JSON.
		if tool == messages.ToolShell && name == "command" {
			name = ""
		}
		shown = append(shown, argument{name, exactly(text)})
	}
	return shown
}

// exactly marks each character that could not be seen, or could reorder those around it.
func exactly(text string) template.HTML {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) || r == '\n' || r == '\t' {
			out.WriteString(template.HTMLEscapeString(string(r)))
		} else {
			fmt.Fprintf(&out, "<mark>U+%04X</mark>", r)
		}
	}
	return template.HTML(out.String()) //nolint:gosec // escaped
}

var consentWords = map[messages.Consent]string{
	messages.ConsentOnce:     "You approved this call.",
	messages.ConsentAlways:   "You approved this call, for now and from now on.",
	messages.ConsentEarlier:  "This call ran under a lasting approval.",
	messages.ConsentDeclined: "You declined this call.",
}

// Decision is what the owner said of the call that the row answers, if it needed their word.
func (e entry) Decision() string { return consentWords[e.Consent] }

// Lasting reports whether that decision holds for later calls.
func (e entry) Lasting() bool {
	return e.Consent == messages.ConsentAlways || e.Consent == messages.ConsentEarlier
}

type grantsPage struct {
	heading
	Grants      []messages.Grant
	After, Next messages.GrantID
}

func loadGrants(r *http.Request, store persistence.Reader) (grantsPage, error) {
	after := r.URL.Query().Get("after")
	found := view.ListOf(store, persistence.Grants, view.Page[string]{After: after, Limit: listedGrants})
	loaded := grantsPage{heading: heading{"Lasting approvals", tabNeeds}, Grants: found.Items, After: messages.GrantID(after)}
	if found.More {
		loaded.Next = found.Items[len(found.Items)-1].ID
	}
	return loaded, nil
}
