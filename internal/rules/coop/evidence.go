package coop

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

func (l Ledger) checkEvidence(item messages.Item, evidence *messages.Evidence) error {
	if evidence == nil {
		return messages.Invalid.Errorf("close needs evidence, with source_id, quote and checked")
	}
	source, err := l.source(item, evidence.Source)
	switch {
	case err != nil:
		return err
	case blank(evidence.Quote):
		return messages.Invalid.Errorf("evidence.quote is empty; copy words from %s", evidence.Source)
	case !strings.Contains(source, evidence.Quote):
		return messages.Invalid.Errorf("evidence.quote is not in %s; copy a short phrase from it exactly", evidence.Source)
	case len(evidence.Checked) == 0 || slices.ContainsFunc(evidence.Checked, incomplete):
		return messages.Invalid.Errorf(
			"evidence.checked needs at least one entry, each with a kind (commit, test or served), a ref and a result")
	case item.Kind == messages.ItemTodo:
		return l.checkAnswers(item.ID, evidence.Answers)
	}
	return nil
}

// source returns the text that evidence may quote.
func (l Ledger) source(item messages.Item, id messages.SourceID) (string, error) {
	if reply, found := l.Tx.Reply(item.ID, id); found {
		return reply.Text, nil
	}
	report, found := l.Tx.Report(item.ID, id)
	binding := orZero(l.Tx.Binding(item.BindingID))
	switch {
	case !found:
		return "", messages.Invalid.Errorf("evidence.source_id: %q is not a report or reply on %s", id, item.ID)
	case report.Binding != binding.ID:
		return "", messages.Invalid.Errorf("evidence.source_id: %s was made in an earlier attempt", id)
	case report.Revision != binding.Revision:
		return "", messages.Invalid.Errorf("evidence.source_id: %s is about revision %d, and the worker has since accepted %d",
			id, report.Revision, binding.Revision)
	}
	return report.Text, nil
}

func incomplete(checked messages.Checked) bool {
	kinds := []messages.CheckKind{messages.CheckedCommit, messages.CheckedTest, messages.CheckedServed}
	return !slices.Contains(kinds, normalize(checked.Kind)) || blank(checked.Ref) || blank(checked.Result)
}

func (l Ledger) checkAnswers(item messages.ItemID, answers []messages.ReplyAnswer) error {
	answered := map[messages.SourceID]bool{}
	for _, answer := range answers {
		answered[answer.Reply] = answered[answer.Reply] || !blank(answer.Answer)
	}
	var missing []messages.SourceID
	for reply := range l.Tx.Replies(item) {
		if !answered[reply.ID] {
			missing = append(missing, reply.ID)
		}
	}
	if len(missing) > 0 {
		slices.Reverse(missing)
		return messages.Invalid.Errorf("%s is a todo, so evidence.answers needs an answer to %s", item, wordlist.Commas(missing))
	}
	return nil
}
