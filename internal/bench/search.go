package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// search has each node build its index over a history that it finds at start.
func (l *lab) search() []figure {
	bigDir, smallDir := l.withWords(1_000_000), l.withWords(10_000)
	began := time.Now()
	big, small := l.startNode(bigDir), l.startNode(smallDir)
	for _, node := range []*server{big, small} {
		for bytes.Contains(node.find("heron"), []byte(`"indexing"`)) {
			time.Sleep(time.Second)
		}
	}
	built := time.Since(began)
	if found := big.find("heron"); bytes.Count(found, []byte("herons")) != rareRows {
		panic("the rare word was not found: " + string(found))
	}
	ofBig, ofSmall := repeat(10, func() (samples, samples) { return timeOnBoth(big, small, func(s *server) { s.find("heron") }) })
	common := timeBlock(func() { big.find("plumber") })
	return []figure{
		within("finding a rare word in 1,000,000 rows, p50 (floor: 10,000)", ofBig.percentile(50), ofSmall.percentile(50), 3),
		{"finding a word that all 1,000,000 rows have, p50", millis(common.percentile(50)), "", "indexed in " + built.Round(time.Second).String(), "none", true},
	}
}

func (s *server) find(word string) []byte { return s.send(http.MethodGet, "/v1/search?q="+word, nil) }

const rareRows = 5

// withWords has rows of 15 words from 50,000, the first of which are the commonest, and a rare word spread evenly.
func (l *lab) withWords(rows int) string {
	vocabulary := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.2, 1, 50_000)
	now := time.Now()
	return fill(l.dataDir(""), rows, func(b *persistence.Batch, n int) {
		words := []string{"plumber"}
		for range 14 {
			words = append(words, fmt.Sprint("w", vocabulary.Uint64()))
		}
		if n%(rows/rareRows) == 1 {
			words[1] = "herons"
		}
		row := messages.Row{Conversation: messages.Master, Seq: messages.Seq(n), Kind: messages.RowAssistant, Text: strings.Join(words, " "), At: now}
		persistence.AppendRow(b, row)
		if n == rows {
			persistence.Conversations.Put(b, messages.Conversation{ID: messages.Master, Rows: row.Seq})
		}
	})
}
