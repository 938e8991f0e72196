package main

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/pippa-runtime/pippa/internal/attachments"
	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

// upload sends files to the node and returns their paths there. It sends none unless it can read all.
func (a *app) upload(node *client.Client, names []string) ([]string, error) {
	if err := attachments.CheckCount(len(names)); err != nil {
		return nil, err
	}
	contents := make([][]byte, len(names))
	for i, name := range names {
		data, err := readAttachment(name)
		if err != nil {
			return nil, fmt.Errorf("--attach: %w", err)
		}
		contents[i] = data
	}
	var paths []string
	for i, name := range names {
		kept, err := client.Post[messages.Attachment](a.ctx, node, "/v1/attachments?name="+url.QueryEscape(filepath.Base(name)), client.File(contents[i]))
		if err != nil {
			return nil, err
		}
		paths = append(paths, kept.Path)
	}
	return paths, nil
}

func readAttachment(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, messages.MaxAttachmentBytes+1))
	if err != nil {
		return nil, err
	}
	return data, attachments.CheckSize(name, int64(len(data)))
}
