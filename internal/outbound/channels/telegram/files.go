package telegram

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/internal/attachments"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

// downloadTimeout bounds one file. No other update is read meanwhile.
const downloadTimeout = time.Minute

// fileOf is the message's file, or the largest size of its picture. It is nil if the message has neither.
func fileOf(message *gotgbot.Message) *gotgbot.Document {
	switch {
	case len(message.Photo) > 0:
		largest := slices.MaxFunc(message.Photo, func(a, b gotgbot.PhotoSize) int { return cmp.Compare(a.Width*a.Height, b.Width*b.Height) })
		return &gotgbot.Document{FileId: largest.FileId, FileName: "photo.jpg", FileSize: largest.FileSize}
	// Telegram gives an animation as a document too.
	case message.Animation != nil:
		return nil
	default:
		return message.Document
	}
}

func filesOf(group []gotgbot.Update) (files []*gotgbot.Document) {
	for _, update := range group {
		if file := fileOf(update.Message); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// keepFiles holds one file in memory at a time.
func (d *doorway) keepFiles(ctx context.Context, files []*gotgbot.Document) (messages.Attachments, error) {
	if len(files) == 0 {
		return nil, nil
	}
	workspace := attachments.Workspace(d.nodeSettings().Workspace)
	var paths []string
	for _, file := range files {
		// A size of zero means that Telegram gave none.
		if err := attachments.CheckSize(file.FileName, max(file.FileSize, 1)); err != nil {
			return nil, err
		}
		data, err := d.download(ctx, file.FileId)
		if err != nil {
			return nil, err
		}
		path, err := workspace.Keep(file.FileName, data)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return workspace.Read(ctx, paths)
}

// download's error is a refusal that says whether to try again, and never holds the token.
func (d *doorway) download(ctx context.Context, id string) ([]byte, error) {
	ctx, cancel := guard.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	ctx, exchange := attempt.Watch(ctx)
	data, err := d.readFile(ctx, id)
	if err == nil {
		return data, nil
	}
	failure, refusal := d.failure(err, exchange), messages.Unavailable
	if failure.Outcome == messages.SendRefused {
		refusal = messages.Invalid
	}
	return nil, refusal.Errorf("the file could not be fetched: %s", failure.Error)
}

func (d *doorway) readFile(ctx context.Context, id string) ([]byte, error) {
	file, err := d.api.GetFileWithContext(ctx, id, nil)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, file.URL(d.api, nil), nil)
	if err != nil {
		return nil, err
	}
	client := attempt.NewHTTPClient()
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("its server answered %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, messages.MaxAttachmentBytes+1))
}
