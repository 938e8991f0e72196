package web

import "github.com/pippa-runtime/pippa/messages"

// MaxAttachments lets the script refuse before it sends anything.
func (chat) MaxAttachments() int { return messages.MaxAttachments }

// MaxAttachmentBytes is for the same.
func (chat) MaxAttachmentBytes() int { return messages.MaxAttachmentBytes }
