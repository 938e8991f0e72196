package messages

import (
	"path"
	"slices"
)

// Limits on attachments.
const (
	MaxAttachments     = 10
	MaxAttachmentBytes = 20 << 20
)

// Attachment is a file that came with the owner's message. It is kept in the workspace, where its paths lead.
// It has a picture, a text, or the reason why it has neither.
type Attachment struct {
	Path    string `json:"path"`
	Bytes   int    `json:"bytes"`
	Picture string `json:"picture,omitempty" doc:"The file that a model is shown: this one, or a smaller copy"`
	Text    string `json:"text,omitempty"`
	Whole   string `json:"whole,omitempty" doc:"The file that has all of the text, when text is only its start"`
	Unread  string `json:"unread,omitempty" doc:"Why no model can be given it"`
}

// Name is the file's own name.
func (a Attachment) Name() string { return path.Base(a.Path) }

// Kept is false for a file that its channel could not hand over. Its path is then only its name.
func (a Attachment) Kept() bool { return a.Bytes > 0 }

// Attachments are those of one message. Records point to them, and so stay comparable.
type Attachments []Attachment

// OrNil is the pointer for a record.
func (a Attachments) OrNil() *Attachments {
	if len(a) == 0 {
		return nil
	}
	return &a
}

// List is empty for a nil pointer.
func (a *Attachments) List() Attachments {
	if a == nil {
		return nil
	}
	return *a
}

// SameFiles compares by path, which holds a digest of the content.
func (a Attachments) SameFiles(other Attachments) bool {
	return slices.EqualFunc(a, other, func(x, y Attachment) bool { return x.Path == y.Path })
}

// Pictures are those that a model can be shown.
func (a Attachments) Pictures() []Picture {
	var pictures []Picture
	for _, file := range a {
		if file.Picture != "" {
			pictures = append(pictures, Picture{Path: file.Picture})
		}
	}
	return pictures
}

// Picture is part of a request. Actors know only its path, and the node reads its data as the call starts.
type Picture struct {
	Path string `json:"path"`
	Data []byte `json:"-"`
}
