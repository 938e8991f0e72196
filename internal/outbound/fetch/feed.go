package fetch

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
	"golang.org/x/net/html"
)

const (
	maxEntries      = 500
	maxSummaryRunes = 500
)

// feedText lists the entries of an RSS, Atom or JSON feed. It leaves out the feed's own date, so that a watch sees only news.
func feedText(source string, location *url.URL) (text string, isFeed bool) {
	feed, err := gofeed.NewParser().ParseString(source)
	// The parser takes any JSON object for a feed.
	if err != nil || feed.FeedType == "json" && !strings.Contains(feed.FeedVersion, "jsonfeed.org") {
		return "", false
	}
	lines := []string{"Feed: " + oneLine(feed.Title)}
	for _, entry := range feed.Items[:min(len(feed.Items), maxEntries)] {
		lines = append(lines, "\n- "+cmp.Or(oneLine(entry.Title), "(no title)"))
		if link, err := location.Parse(strings.TrimSpace(entry.Link)); err == nil && entry.Link != "" {
			lines = append(lines, "  "+link.String())
		}
		if at := cmp.Or(entry.PublishedParsed, entry.UpdatedParsed); at != nil {
			lines = append(lines, "  "+at.UTC().Format(time.RFC3339))
		}
		if summary := summaryOf(entry); summary != "" {
			lines = append(lines, "  "+summary)
		}
	}
	switch {
	case len(feed.Items) == 0:
		lines = append(lines, "It has no entries.")
	case len(feed.Items) > maxEntries:
		lines = append(lines, fmt.Sprintf("\n[… cut: these are the first %d of %d entries]", maxEntries, len(feed.Items)))
	}
	return strings.Join(lines, "\n"), true
}

func summaryOf(entry *gofeed.Item) string {
	document, err := html.Parse(strings.NewReader(cmp.Or(entry.Description, entry.Content)))
	if err != nil {
		return ""
	}
	summary := words(document)
	if start := fmt.Sprintf("%.*s", maxSummaryRunes, summary); start != summary {
		return start + "…"
	}
	return summary
}

func oneLine(text string) string { return strings.Join(strings.Fields(html.UnescapeString(text)), " ") }
