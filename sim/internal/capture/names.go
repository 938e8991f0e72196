package capture

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
)

// Kind is a kind of name that a config holds.
type Kind string

// The kinds.
const (
	OfJob   Kind = "job"
	OfQueue Kind = "queue"
	OfModel Kind = "model"
)

// Alias stands for a name of the config. It is the same in every capture, so that
// the owner's own config can be matched with one, and too short to be turned back.
func Alias(kind Kind, name string) string {
	return string(kind) + "-" + messages.Digest(string(kind), name)[:6]
}

// aliases finds them in text. A job's has its rank in the middle.
var aliases = regexp.MustCompile(`\b(job|queue|model)(?:-\d+)?(-[0-9a-f]{6})\b`)

// Restore puts back, in text, each name that is listed under its [Alias].
func Restore(text string, names map[string]string) string {
	return aliases.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(names[aliases.ReplaceAllString(found, "$1$2")], found) })
}

// names decides what the scenario says in place of each text of the export. No text reaches the scenario except through it.
type names struct {
	keep bool
	// numbers counts from 1 within each family, in the order of first use.
	numbers map[string]map[string]int
	// wordings holds the first summary that had each fold key.
	wordings map[string]string
	// jobIDs holds the stand-ins of the scenario's jobs.
	jobIDs map[messages.JobID]messages.JobID
}

func (n *names) number(family, text string) int {
	if n.numbers[family] == nil {
		n.numbers[family] = map[string]int{}
	}
	if n.numbers[family][text] == 0 {
		n.numbers[family][text] = len(n.numbers[family]) + 1
	}
	return n.numbers[family][text]
}

// numbered gives the same text the same stand-in, such as worker-2.
func (n *names) numbered(family, text string) string {
	if n.keep || text == "" {
		return text
	}
	return fmt.Sprint(family, "-", n.number(family, text))
}

func (n *names) aliased(kind Kind, name string) string {
	if n.keep || name == "" || kind == OfModel && name == messages.DefaultModel {
		return name
	}
	alias := Alias(kind, name)
	if nth := n.number(alias, name); nth > 1 {
		return fmt.Sprint(alias, "x", nth)
	}
	return alias
}

func (n *names) job(id messages.JobID) messages.JobID {
	if ranked, found := n.jobIDs[id]; found {
		return ranked
	}
	return messages.JobID(n.aliased(OfJob, string(id)))
}

// rank gives the jobs stand-ins that sort in this order, since those that are due together start in the order of their ids.
func (n *names) rank(ids []messages.JobID) {
	if n.keep {
		return
	}
	for i, id := range ids {
		digest := strings.TrimPrefix(Alias(OfJob, string(id)), string(OfJob))
		n.jobIDs[id] = messages.JobID(fmt.Sprintf("%s-%0*d%s", OfJob, len(fmt.Sprint(len(ids))), i+1, digest))
	}
}

func (n *names) sender(family string, sender messages.Sender) messages.Sender {
	if sender == messages.Owner || sender == messages.OwnApp {
		return sender
	}
	return messages.Sender(n.numbered(family, string(sender)))
}

func (n *names) conversation(id messages.ConversationID) messages.ConversationID {
	if job, ofJob := id.Job(); ofJob {
		return n.job(job).Conversation()
	}
	if id == messages.Master || id == messages.CoopChief {
		return id
	}
	return messages.ConversationID(n.numbered("conversation", string(id)))
}

// summary stands for words that reports fold by.
func (n *names) summary(text string) string {
	item, _ := attention.Fold(messages.Report{Summary: text}, nil)
	if !n.keep {
		return n.key(item.Key)
	}
	// The checker does not know that summaries which differ only in their markup fold together.
	n.wordings[item.Key] = cmp.Or(n.wordings[item.Key], text)
	return n.wordings[item.Key]
}

// key stands for a fold key, in the same words as a summary that it equals. Two that
// differ only in their numbers still do, since a snooze holds through such a change.
func (n *names) key(key string) string {
	if n.keep || key == "" {
		return key
	}
	var words []string
	for word := range strings.FieldsSeq(key) {
		if !strings.ContainsFunc(word, unicode.IsDigit) {
			words = append(words, word)
		}
	}
	shape := letters(n.number("shape", strings.Join(words, " ")))
	return fmt.Sprintf("Matter %s %d.", shape, n.number("shape "+shape, key))
}

// letters counts A to Z, and then from AA.
func letters(number int) string {
	if number == 0 {
		return ""
	}
	return letters((number-1)/26) + string(rune('A'+(number-1)%26))
}

// receiptKey stands for the key that a worker gave, which is stored cut short if it is long.
func (n *names) receiptKey(key string) string {
	if n.keep || key == "" {
		return key
	}
	item, _ := attention.Fold(messages.Report{Status: messages.Failed, Key: key}, nil)
	return n.foldKey(item.Key)
}

// foldKey is [names.key], except for the keys that the node itself gives to a run that broke.
func (n *names) foldKey(key string) string {
	for _, kind := range []messages.FailureKind{
		messages.FailModel, messages.FailNoModel, messages.FailTimeout, messages.FailExit, messages.FailPrecheck, messages.FailPanic,
		messages.FailNodeDeath, messages.FailLimit, messages.FailWatch, messages.FailLate, messages.FailTrigger,
	} {
		if key == kind.Key() {
			return key
		}
	}
	return n.key(key)
}
