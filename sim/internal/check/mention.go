package check

import (
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	mentionEvery = 24 * time.Hour
	mostNamed    = 50
)

// toMention returns the open items of jobs, and those that have no line.
func (c *Checker) toMention() []messages.Attention {
	var items []messages.Attention
	for _, id := range c.live {
		if item := c.items[id]; item.State == "open" && (item.Job != "" || item.Seq == 0) {
			items = append(items, item)
		}
	}
	return items
}

// checkMention wants a daily mention to come at most once a day, and to name all that it is for.
func (c *Checker) checkMention(queued *delivery, notice messages.Notice) {
	if c.mention != nil && c.mentionedAt >= c.steadySince && c.kernel.Elapsed()-c.mentionedAt < mentionEvery {
		c.Fail(NoFlood, "two daily mentions came within a day")
	}
	c.mention, c.mentionedAt = queued, c.kernel.Elapsed()
	items := c.toMention()
	if len(items) > mostNamed {
		return
	}
	for _, item := range items {
		if !strings.Contains(notice.Text, "- "+item.Name+": ") {
			c.Fail(ToldOnce, "the daily mention leaves out %s (%s)", item.ID, item.Source)
		}
	}
}

// auditMention wants no item to wait for more than a day with no mention.
func (c *Checker) auditMention() {
	channels, now := c.settings().Channels, c.kernel.Now()
	if channels.Push == "" || c.mention != nil && !c.mention.Ended() {
		return
	}
	patience := mentionEvery + itemLateness
	if channels.QuietHours != nil {
		patience += mentionEvery
	}
	if c.kernel.Elapsed()-c.steadySince < patience || c.mention != nil && now.Sub(c.mention.EndedAt) < patience {
		return
	}
	for _, item := range c.toMention() {
		if now.Sub(item.CreatedAt) > patience && now.Sub(item.ReturnedAt) > patience {
			c.Fail(ToldOnce, "%s (%s) has waited for more than a day with no mention", item.ID, item.Source)
		}
	}
}
