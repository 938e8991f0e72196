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

// withFiles lists the messages that have a file, whether or not it is of a kind that can be read.
func withFiles(group []gotgbot.Update) (found []*gotgbot.Message) {
	for _, update := range group {
		if hasFile(update.Message) {
			found = append(found, update.Message)
		}
	}
	return found
}

func hasFile(message *gotgbot.Message) bool {
	return fileOf(message) != nil || unreadable(message) != ""
}

// keepFiles holds one file in memory at a time. One that is refused for good costs only itself.
func (d *doorway) keepFiles(ctx context.Context, group []gotgbot.Update) (files messages.Attachments, err error) {
	for _, message := range withFiles(group) {
		file := fileOf(message)
		if file == nil {
			files = append(files, attachments.NotKept("", "Pippa cannot read "+unreadable(message)))
			continue
		}
		kept, err := d.keepFile(ctx, file)
		if err != nil && messages.RefusalOf(err) != messages.Invalid {
			return nil, err
		}
		if err != nil {
			kept = messages.Attachments{attachments.NotKept(file.FileName, err.Error())}
		}
		files = append(files, kept...)
	}
	return files, nil
}

func (d *doorway) keepFile(ctx context.Context, file *gotgbot.Document) (messages.Attachments, error) {
	// A size of zero means that Telegram gave none.
	if err := attachments.CheckSize(file.FileName, max(file.FileSize, 1)); err != nil {
		return nil, err
	}
	data, err := d.download(ctx, file.FileId)
	if err != nil {
		return nil, err
	}
	return attachments.Workspace(d.nodeSettings().Workspace).KeepAll(ctx, []attachments.File{{Name: file.FileName, Data: data}})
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
