package web

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const maxStandings = 400

// standing is what has become of a row since it was written: a line's item, or a review's decisions.
type standing struct {
	Seq messages.Seq
	// Table is the one whose changes can change it.
	Table string
	Tone  string
	Words string
}

// standingOf is nil for a row that is the last word on itself.
func standingOf(store persistence.Reader, row messages.Row) *standing {
	if row.Kind == messages.RowReport && row.Conversation == messages.Master {
		if item, found := persistence.Attention.Get(store, row.Attention); found {
			shown := itemStanding(item)
			shown.Seq, shown.Table = row.Seq, persistence.Attention.Name()
			return &shown
		}
	}
	if row.Kind == messages.RowAssistant && row.Origin == messages.FromWake {
		turn := persistence.Turns.GetOrZero(store, row.Turn)
		if review, found := persistence.Reviews.Get(store, row.Turn); found && turn.State.Ended() && turn.LastSeq == row.Seq {
			shown := reviewStanding(review)
			shown.Seq, shown.Table = row.Seq, persistence.Reviews.Name()
			return &shown
		}
	}
	return nil
}

func itemStanding(item messages.Attention) standing {
	if item.State == messages.AttentionOpen {
		return standing{Tone: "waiting", Words: "still open"}
	}
	return standing{Tone: "settled", Words: words(cmp.Or(string(item.Closure), string(item.State)))}
}

func reviewStanding(review messages.Review) standing {
	switch {
	case review.State.Live():
		return standing{Tone: "quiet", Words: "Not done yet: its decisions are being checked."}
	case review.Fault == messages.FaultRefused:
		return standing{Tone: "bad", Words: "None of this was done: " + brief(review.Error)}
	case review.State == messages.ReviewFailed:
		return standing{Tone: "bad", Words: "None of this was done. " + brief(coop.WhyFailed(review))}
	default:
		return standing{Tone: "good", Words: plural(len(review.Decisions), "decision") + " applied."}
	}
}

// loadStandings reads those of the rows that a page lists in its query.
func loadStandings(r *http.Request, store persistence.Reader) ([]*standing, error) {
	var all []*standing
	listed := strings.Split(r.URL.Query().Get("rows"), ".")
	for _, number := range listed[:min(len(listed), maxStandings)] {
		seq, _ := strconv.ParseUint(number, 10, 63)
		if shown := standingOf(store, persistence.Rows.GetOrZero(store, conversationOf(r), seq)); shown != nil {
			all = append(all, shown)
		}
	}
	return all, nil
}
