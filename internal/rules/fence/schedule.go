package fence

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/address"
	"github.com/pippa-runtime/pippa/messages"
)

// scheduleCall is a schedule call's arguments. It ignores a key's letter case
// and spaces, so that no spelling that a later decoder accepts gets past it.
type scheduleCall map[string]json.RawMessage

func (c scheduleCall) values(field string) (values []json.RawMessage) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if strings.EqualFold(strings.TrimSpace(name), field) && string(c[name]) != `""` {
			values = append(values, c[name])
		}
	}
	return values
}

// texts lists the strings that the call gives a field, whether alone or in a list.
func (c scheduleCall) texts(field string) (texts []string) {
	for _, value := range c.values(field) {
		list := make([]string, 1)
		if json.Unmarshal(value, &list[0]) != nil && json.Unmarshal(value, &list) != nil {
			list = []string{string(value)}
		}
		texts = append(texts, list...)
	}
	return texts
}

// needsApproval is true of a call that gives a job more reach than the turn has unasked.
// Fetching is no more, as long as the turn itself could fetch each address.
func (c scheduleCall) needsApproval(known Known, mayFetch func(url string) bool) bool {
	// Unsetting a hook's secret opens its address to unsigned requests.
	if len(c.values("hook_secret_env")) > 0 {
		return true
	}
	// With two spellings of id, the job that is checked might not be the one that changes.
	if len(c.values("id")) > 1 || slices.ContainsFunc(c.promptAddresses(known), not(mayFetch)) {
		return true
	}
	return slices.ContainsFunc(jobFields, func(field messages.JobField) bool {
		set := slices.ContainsFunc(c.values(field.Name), func(value json.RawMessage) bool {
			return !slices.Contains([]string{"null", "[]", "false"}, string(value))
		})
		switch {
		case !field.NeedsApproval || !set:
			return false
		case field.Name == "tools":
			return slices.ContainsFunc(c.texts(field.Name), not(isFetch))
		case field.Name == "watch":
			return slices.ContainsFunc(c.texts(field.Name), func(watch string) bool { return !address.Is(watch) || !mayFetch(watch) })
		default:
			return true
		}
	})
}

// promptAddresses lists the addresses that the call would newly let a job fetch, by way of its prompt.
func (c scheduleCall) promptAddresses(known Known) (added []string) {
	var before messages.Job
	if ids := c.texts("id"); len(ids) > 0 && known.Job != nil {
		before = known.Job(messages.JobID(strings.ToLower(strings.TrimSpace(ids[0]))))
	}
	prompts := c.texts("prompt")
	var had []string
	switch {
	case slices.ContainsFunc(before.Tools, isFetch):
		had = address.Listed(before.Prompt)
	case !slices.ContainsFunc(c.texts("tools"), isFetch):
		return nil
	case len(prompts) == 0:
		prompts = []string{before.Prompt}
	}
	return slices.DeleteFunc(address.Listed(prompts...), func(url string) bool { return slices.Contains(had, url) })
}

func isFetch(tool string) bool { return strings.EqualFold(strings.TrimSpace(tool), messages.ToolFetch) }

func not(holds func(string) bool) func(string) bool {
	return func(text string) bool { return !holds(text) }
}
