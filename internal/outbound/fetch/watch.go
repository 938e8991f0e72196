package fetch

import (
	"context"
	"os"

	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/messages"
)

// Watch looks at a watched address, and answers as a watch's command does.
// It takes the whole page, because a price or a stock count is seldom in the article.
func Watch(ctx context.Context, settings *messages.Settings, url string) messages.CommandResult {
	page, err := Get(ctx, Request{URL: url, Allow: settings.FetchAllow, Whole: true})
	if err != nil {
		return messages.CommandResult{Failure: "an error: " + terminal.Show(err.Error()), Finished: ctx.Err() == nil}
	}
	whole := terminal.ShowMasked(page.Text, mask.Of(settings, os.Getenv).Text)
	text := command.Cut(whole, messages.MaxOutputBytes) + "\n"
	return messages.CommandResult{Stdout: text, StdoutCut: page.Cut || len(whole) > messages.MaxOutputBytes, Output: text, Finished: true}
}
