package demo

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// script stands in for a model. It matches words; it understands nothing.
type script struct {
	// store is set once the node runs. The script reads it where a model would read a tool's result.
	store atomic.Pointer[persistence.Store]

	drafted, renewed, askFirst atomic.Bool
}

func (s *script) reply(request modeltest.Request) modeltest.Reply {
	tools := request.ToolNames()
	switch {
	case slices.Contains(tools, messages.ToolSchedule):
		return s.talk(request)
	case len(tools) == 0 && strings.HasSuffix(request.LastUser(), briefPrompt):
		return modeltest.Reply{Text: brief}
	case len(tools) == 0:
		return modeltest.Reply{Text: "The owner has been trying out the demo."}
	}
	if facts, err := coop.ReadReview(request.LastUser()); err == nil {
		return s.review(facts)
	}
	return s.runJob(request)
}

// speak streams an answer slowly enough to be seen arriving.
func speak(text string) modeltest.Reply {
	return modeltest.Reply{Text: text, ChunkRunes: 12, Pause: 20 * time.Millisecond}
}

const brief = `## Morning brief

This is a scripted sample. A news app asked for it through the Ask door and marked the request as automated, so it ran here and not in Master Chief.

- **Weather:** dry until the evening.
- **Transport:** the ferry is back on its summer timetable.
- **Reading:** three long articles are saved for the weekend.`
