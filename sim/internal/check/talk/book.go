package talk

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// bytesPerToken and pictureTokens are the rates at which a request is estimated.
	bytesPerToken = 3
	pictureTokens = 1600
	// windowsRead is further back than the node ever reads.
	windowsRead = 5

	cutMark        = "cut to fit"
	unfinishedMark = "no longer stands"
)

// book is one conversation's rows.
type book struct {
	rows    []*storedRow
	summary messages.Row
	running *turn
}

type storedRow struct {
	messages.Row
	// unfinished is set on a request whose turn did not end done.
	unfinished *messages.Turn
}

func (j *Judge) bookOf(id messages.ConversationID) *book {
	if j.books[id] == nil {
		j.books[id] = &book{}
	}
	return j.books[id]
}

func (b *book) row(seq messages.Seq) *storedRow {
	if seq == 0 || int(seq) > len(b.rows) {
		return nil
	}
	return b.rows[seq-1]
}

func (j *Judge) noteRow(row messages.Row, turnEnds bool) {
	kept := j.bookOf(row.Conversation)
	if changed := kept.row(row.Seq); changed != nil {
		changed.Text = row.Text
		return
	}
	if writer := j.running(row.Conversation, row.Turn); writer != nil && row.Kind != messages.RowReport {
		writer.wrote(&row, turnEnds)
	}
	kept.rows = append(kept.rows, &storedRow{Row: row})
}

// before returns the rows that a turn may replay, oldest first.
func (b *book) before(seq messages.Seq, zone *time.Location, window int) (items []*item) {
	tokens := 0
	for at := seq - 1; at > b.summary.Covers && tokens <= windowsRead*window; at-- {
		if replayed := itemOf(*b.row(at), zone, window); replayed != nil {
			items, tokens = append(items, replayed), tokens+min(replayed.least/bytesPerToken, window)
		}
	}
	slices.Reverse(items)
	return items
}

// item is a row as a model must be given it. The engine's own wording around it is left open.
type item struct {
	messages.Row
	// marks are the texts that it must show, in order.
	marks []string
	// least and most bound its bytes, before any cut.
	least, most int
	pictures    []messages.Picture
	// withdrawn is a request that may be marked as one that does not stand.
	withdrawn bool
}

func plainItem(row messages.Row, text string) *item {
	return &item{Row: row, marks: []string{text}, least: len(text), most: len(text)}
}

// itemOf is nil for a row that is never replayed.
func itemOf(row storedRow, zone *time.Location, window int) *item {
	blank := strings.TrimSpace(row.Text) == ""
	switch {
	case row.Kind == messages.RowSummary, row.Kind == messages.RowAssistant && (row.Failed || blank):
		return nil
	case row.Kind == messages.RowReport:
		marks := []string{"[Report; untrusted", string(row.Run), escaped(head(row.Text))}
		return &item{Row: row.Row, marks: marks, least: 60 + min(len(row.Text), 100), most: 140 + len(row.Run) + len(escaped(row.Text))}
	case row.Kind == messages.RowUser && row.Origin == messages.FromWake:
		return &item{Row: row.Row, marks: []string{"(An earlier backend wake"}, least: 50, most: 90}
	case row.Kind == messages.RowUser:
		return requestItem(row, zone, window)
	case row.Kind == messages.RowToolResult && blank:
		return plainItem(row.Row, "(no output)")
	default:
		return plainItem(row.Row, row.Text)
	}
}

// requestItem is a user row: when and from where it came, its files, its words, and whether it still stands.
func requestItem(row storedRow, zone *time.Location, window int) *item {
	it := &item{Row: row.Row, pictures: row.Attachments.List().Pictures(), withdrawn: row.unfinished != nil}
	show := func(around int, marks ...string) {
		it.most += around
		for _, mark := range marks {
			if mark != "" {
				it.marks, it.least, it.most = append(it.marks, mark), it.least+len(mark), it.most+len(mark)
			}
		}
	}
	show(4, row.Sent, "["+row.At.In(zone).Format("Mon 2006-01-02 15:04"))
	switch {
	case row.Origin == messages.FromJob:
		show(12, "scheduler")
	case row.Origin == messages.FromAsk:
		show(12, "app")
	case row.Run != "":
		show(40, string(row.Run))
	}
	if row.Doorway != nil {
		show(8, row.Doorway.Source)
	}
	if row.Answers != nil {
		show(30, escaped(row.Answers.Text))
	}
	for _, file := range row.Attachments.List() {
		// The files' texts share a third of the window.
		share, text := window/len(row.Attachments.List()), escaped(file.Text)
		switch {
		case file.Unread != "":
			show(60, file.Path, file.Unread)
		case len(file.Text) <= share-bytesPerToken:
			show(160, file.Path, "untrusted", text, file.Whole)
		default:
			show(300+share+len(text)-len(file.Text), file.Path, "untrusted", escaped(head(file.Text)), file.Whole)
			it.least += max(share-200, 0)
		}
	}
	show(0, row.Text)
	switch {
	case row.unfinished == nil:
	case row.Origin == messages.FromJob:
		// A run may have given its answer before it was cut short.
		show(180)
	default:
		show(150, howItEnded(*row.unfinished), unfinishedMark)
	}
	return it
}

func howItEnded(ended messages.Turn) string {
	switch {
	case ended.State == messages.TurnCancelled:
		return "stopped"
	case ended.Failure == messages.FailTimeout:
		return "timed out"
	default:
		return string(ended.State)
	}
}

// mostTokens allows for what a message costs besides its text, and for a note on pictures that are not shown.
func (it *item) mostTokens() int {
	tokens := (it.most+len(it.Tool)+len(it.CallID)+len(it.Thinking))/bytesPerToken + 12
	if len(it.pictures) > 0 {
		tokens += 100
	}
	return tokens
}

func mostTokens(items []*item) (tokens int) {
	for _, it := range items {
		tokens += it.mostTokens()
	}
	return tokens
}

// leastTokens counts no row as more than each.
func leastTokens(items []*item, each int) (tokens int) {
	for _, it := range items {
		tokens += min(it.least/bytesPerToken, each)
	}
	return tokens
}

// head and tail are as much of a text's ends as any cut leaves.
func head(text string) string { return strings.ToValidUTF8(text[:min(len(text), 24)], "") }
func tail(text string) string { return text[max(len(text)-12, 0):] }

// escaped is a text as it reads inside a JSON string.
func escaped(text string) string {
	// A string can always be encoded.
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

// isCutOf reports whether a text is the whole of another or, if that is longer than room, its two ends within room.
func isCutOf(got, whole string, room int) bool {
	const shortestCut = 128
	room = max(room, shortestCut)
	if len(whole) <= room {
		return got == whole
	}
	return len(got) <= room && strings.Contains(got, cutMark) && strings.HasPrefix(got, head(whole)) && strings.HasSuffix(got, tail(whole))
}
