package attention

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// maxCauses and maxSharers keep one item's record small. Older causes are
	// still in its count, and their runs or reports keep them in full.
	maxCauses  = 50
	maxSharers = 500
	// maxAlike causes that differ only in their numbers are listed each. More
	// share the last, so that a counter or a time in a message cannot push the others out.
	maxAlike = 5
)

// ownWords is the item's text, unless its summary says just the same.
func ownWords(item messages.Attention) string {
	if item.Text == item.Summary {
		return ""
	}
	return item.Text
}

func causeOf(item messages.Attention) messages.FoldedCause {
	cause := messages.FoldedCause{Summary: item.Summary, Text: ownWords(item), Count: item.Count}
	if item.Shared {
		cause.Job, cause.Name = item.Job, item.Name
	}
	return cause
}

// causesOf returns a copy of the item's causes. One that has never folded is its own only cause.
func causesOf(item messages.Attention) []messages.FoldedCause {
	if len(item.Causes) == 0 {
		return []messages.FoldedCause{causeOf(item)}
	}
	return slices.Clone(item.Causes)
}

// WithoutNumbers drops each word that holds a digit.
func WithoutNumbers(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit)
	}), " ")
}

// foldInto adds an outcome to the item that is open about the same thing.
func foldInto(item, outcome messages.Attention) messages.Attention {
	item.Causes = addCause(causesOf(item), causeOf(outcome))
	item.Count++
	// A shared item goes on showing the job whose line it has.
	if !item.Shared || item.Job == outcome.Job {
		item.Name, item.Summary, item.Text = outcome.Name, outcome.Summary, outcome.Text
		item.Link, item.Run = outcome.Link, outcome.Run
	}
	return item
}

func addCause(causes []messages.FoldedCause, cause messages.FoldedCause) []messages.FoldedCause {
	shape := WithoutNumbers(cause.Words())
	var alike []int
	for i, listed := range causes {
		switch {
		case listed.Job != cause.Job:
		case listed.Words() == cause.Words():
			causes[i].Count++
			return causes
		case WithoutNumbers(listed.Words()) == shape:
			alike = append(alike, i)
		}
	}
	most, mostAlike := maxCauses, maxAlike
	if cause.Job != "" {
		most, mostAlike = maxSharers, 1
	}
	if len(alike) >= mostAlike {
		last := alike[len(alike)-1]
		cause.Count += causes[last].Count
		causes[last] = cause
		return causes
	}
	causes = append(causes, cause)
	return causes[max(len(causes)-most, 0):]
}

// isNews reports whether the report says something that the item does not, other than a new number.
func isNews(item messages.Attention, report messages.Report) bool {
	shape := WithoutNumbers(plainWords(report))
	if len(item.Overflow) > 0 {
		return !slices.ContainsFunc(item.Overflow, func(entry messages.OverflowEntry) bool {
			return entry.Status == report.Status && entry.Key == foldKey(report) && WithoutNumbers(entry.Words()) == shape
		})
	}
	return !slices.ContainsFunc(causesOf(item), func(cause messages.FoldedCause) bool { return WithoutNumbers(cause.Words()) == shape })
}
