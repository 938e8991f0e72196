package attachments

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// maxTextBytes is how much of a file's text goes with the message.
const maxTextBytes = 100 << 10

// unreadable says why a file is of no use to a model. The file is still kept, and its message still sent.
type unreadable string

func (u unreadable) Error() string { return string(u) }

// File is one that has yet to be kept.
type File struct {
	Name string
	Data []byte
}

// KeepAll is [Workspace.Keep] for each file, and then [Workspace.Read].
func (w Workspace) KeepAll(ctx context.Context, files []File) (messages.Attachments, error) {
	if err := CheckCount(len(files)); err != nil {
		return nil, err
	}
	var paths []string
	for _, file := range files {
		kept, err := w.Keep(file.Name, file.Data)
		if err != nil {
			return nil, err
		}
		paths = append(paths, kept)
	}
	return w.Read(ctx, paths)
}

// Read prepares kept files for a message. It goes by their content, never by their names.
func (w Workspace) Read(ctx context.Context, paths []string) (messages.Attachments, error) {
	if err := CheckCount(len(paths)); err != nil {
		return nil, err
	}
	var files messages.Attachments
	for _, name := range paths {
		data, err := w.Content(name)
		if err != nil {
			return nil, err
		}
		file := messages.Attachment{Path: name, Bytes: len(data)}
		err = w.fill(ctx, &file, data)
		if why, unread := errors.AsType[unreadable](err); unread {
			file.Unread = string(why)
		} else if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (w Workspace) fill(ctx context.Context, file *messages.Attachment, data []byte) error {
	switch {
	case IsPicture(data):
		shown, err := FitPicture(data)
		if err != nil {
			return err
		}
		file.Picture = file.Path
		if bytes.Equal(shown, data) {
			return nil
		}
		file.Picture += ".jpg"
		return w.write(file.Picture, shown)
	case IsPDF(data):
		text, err := pdfText(ctx, data)
		if err != nil {
			return err
		}
		// The copy is for the read and search tools.
		setText(file, text, file.Path+TextCopy)
		return w.write(file.Path+TextCopy, []byte(text))
	default:
		text, err := plainText(data)
		setText(file, text, file.Path)
		return err
	}
}

func setText(file *messages.Attachment, text, whole string) {
	file.Text = text
	if len(text) > maxTextBytes {
		// The clone lets go of the rest.
		file.Text, file.Whole = strings.Clone(strings.ToValidUTF8(text[:maxTextBytes], "")), whole
	}
}

// LoadPictures reads the pictures that a request names. It leaves the caller's slices as they are.
func (w Workspace) LoadPictures(request messages.ModelRequest) messages.ModelRequest {
	request.Messages = slices.Clone(request.Messages)
	for i := range request.Messages {
		message := &request.Messages[i]
		named := message.Pictures
		message.Pictures = nil
		for _, picture := range named {
			if picture.Data == nil {
				// The owner is free to delete or replace a file, so any failure means that it has gone.
				picture.Data, _ = w.Content(picture.Path)
			}
			if IsPicture(picture.Data) {
				message.Pictures = append(message.Pictures, picture)
			} else {
				message.Text = "[From the engine: the picture " + picture.Path + " has been removed, so you cannot see it.]\n" + message.Text
			}
		}
	}
	return request
}
