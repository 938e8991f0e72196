package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const starts = 40

// fill writes straight to a new store what would take a node too long to be told.
func fill(dir string, count int, write func(b *persistence.Batch, n int)) string {
	store := must(persistence.Open(filepath.Join(dir, node.StoreDir), persistence.Options{}))
	b := store.Batch()
	for n := 1; n <= count; n++ {
		write(b, n)
		if n%2000 == 0 || n == count {
			check(b.Commit())
			b = store.Batch()
		}
	}
	check(store.Close())
	return dir
}

// withRows is a data directory whose Master Chief has had this many rows of turns.
func (l *lab) withRows(rows int) string {
	now := time.Now()
	return fill(l.dataDir(""), rows, func(b *persistence.Batch, n int) {
		id := messages.Owner.Scope(fmt.Sprint("old-", (n+1)/2))
		row := messages.Row{Conversation: messages.Master, Seq: messages.Seq(n), Kind: messages.RowUser, Text: question, Origin: messages.FromOwner, Turn: id, At: now}
		if n%2 == 0 {
			row.Kind, row.Text = messages.RowAssistant, answer
			persistence.Turns.Insert(b, messages.Turn{
				TurnSpec: messages.TurnSpec{ID: id, Conversation: messages.Master, Sender: messages.Owner, Origin: messages.FromOwner, Text: question},
				State:    messages.TurnDone, Reply: answer, FirstSeq: row.Seq - 1, LastSeq: row.Seq,
			})
		}
		persistence.AppendRow(b, row)
		if n == rows {
			persistence.Conversations.Put(b, messages.Conversation{ID: messages.Master, Rows: row.Seq})
		}
	})
}

func timeStarts(first, second func() *server) (samples, samples) {
	once := func(start func() *server) samples {
		s := start()
		defer s.stop()
		return samples{s.startUp}
	}
	return repeat(starts, func() (samples, samples) { return once(first), once(second) })
}

func timeOnBoth(first, second *server, do func(*server)) (samples, samples) {
	return timeBlock(func() { do(first) }), timeBlock(func() { do(second) })
}

func sayToMaster(s *server) { s.say("master") }

func (l *lab) size() []figure {
	bigDir, smallDir := l.withRows(1_000_000), l.withRows(10_000)
	big, small := l.warmNode(bigDir), l.warmNode(smallDir)
	compare := func(name string, ofBig, ofSmall samples) figure {
		return within(name+" at 1,000,000 rows, p50 (floor: 10,000)", ofBig.percentile(50), ofSmall.percentile(50), 1.2)
	}
	bigPages, smallPages := repeat(10, func() (samples, samples) {
		return timeOnBoth(big, small, func(s *server) { s.send(http.MethodGet, "/v1/conversations/master/rows?newest=true&limit=100", nil) })
	})
	bigTurns, smallTurns := repeat(10, func() (samples, samples) { return timeOnBoth(big, small, sayToMaster) })
	l.stopAll()
	bigStarts, smallStarts := timeStarts(func() *server { return l.startNode(bigDir) }, func() *server { return l.startNode(smallDir) })
	return []figure{compare("a turn", bigTurns, smallTurns), compare("a page of rows", bigPages, smallPages), compare("start-up", bigStarts, smallStarts)}
}

func (l *lab) start() []figure {
	nodeDir, floorDir := l.withRows(10_000), l.withRows(10_000)
	ofNode, ofFloor := timeStarts(func() *server { return l.startNode(nodeDir) }, func() *server { return l.startFloor(floorDir) })
	return []figure{within("start to ready, p50", ofNode.percentile(50), ofFloor.percentile(50), 2)}
}
