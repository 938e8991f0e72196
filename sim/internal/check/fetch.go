package check

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

var webAddress = regexp.MustCompile(`https?://\S+`)

// noteAddresses keeps those that the owner or a tool's result has put before a turn.
func (c *Checker) noteAddresses(caller *turn, request messages.ModelRequest) {
	if caller.Origin == messages.FromOwner {
		c.ownersAddresses = append(c.ownersAddresses, webAddress.FindAllString(caller.Text, -1)...)
	}
	for _, message := range slices.Backward(request.Messages) {
		if message.Speaker != messages.SpeakerTool {
			break
		}
		if found := webAddress.FindAllString(message.Text, -1); found != nil {
			c.linked[caller.ID] = append(c.linked[caller.ID], found...)
		}
	}
}

// mayFetchUnasked is looser than the fence, and shares no code with it.
func (c *Checker) mayFetchUnasked(caller *turn, address string) bool {
	given := c.ownersAddresses
	if run := c.runs[caller.Run]; run != nil && caller.Origin == messages.FromJob {
		given = []string{run.job.Prompt, run.job.Watch}
	}
	holds := func(text string) bool { return strings.Contains(text, address) }
	parsed, err := url.Parse(address)
	names := func(entry string) bool { return strings.Contains(parsed.Host, strings.TrimPrefix(entry, "*.")) }
	return slices.ContainsFunc(given, holds) || slices.ContainsFunc(c.linked[caller.ID], holds) ||
		err == nil && slices.ContainsFunc(c.settings().FetchAllow, names)
}
