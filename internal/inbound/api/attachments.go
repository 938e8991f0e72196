package api

import (
	"context"
	"mime"
	"net/http"
	"path"

	"github.com/pippa-runtime/pippa/internal/attachments"
)

const uploadRoute = "POST /v1/attachments"

func (s *server) attachmentRoutes() {
	route(s, uploadRoute, "Keep a file of up to 20 MiB in the workspace, for a turn's attachments", ownerOnly, s.keepAttachment)
	register(s, "GET /v1/attachments/{digest}/{name}", "Read an attachment, at /v1/ and its path", ownerOnly, s.getAttachment)
}

func (s *server) workspace() attachments.Workspace {
	return attachments.Workspace(s.Settings().Workspace)
}

type upload struct {
	Name    string `query:"name" required:"true" doc:"The file's name"`
	RawBody []byte `contentType:"application/octet-stream"`
}

type keptFile struct {
	Path string `json:"path" doc:"Where it is in the workspace"`
}

func (s *server) keepAttachment(_ context.Context, in *upload) (keptFile, error) {
	kept, err := s.workspace().Keep(in.Name, in.RawBody)
	return keptFile{kept}, err
}

type attachmentPath struct {
	Digest string `path:"digest"`
	Name   string `path:"name"`
}

type download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Cache       string `header:"Cache-Control"`
	Body        []byte
}

// getAttachment lets a browser show only pictures. Any other file could hold a script, which would run as the owner.
func (s *server) getAttachment(_ context.Context, in *attachmentPath) (*download, error) {
	data, err := s.workspace().Content(path.Join(attachments.Dir, in.Digest, in.Name))
	if err != nil {
		return nil, err
	}
	mediaType, disposition := "application/octet-stream", "attachment"
	if attachments.IsPicture(data) {
		mediaType, disposition = http.DetectContentType(data), "inline"
	}
	return &download{mediaType, mime.FormatMediaType(disposition, map[string]string{"filename": in.Name}), "private, max-age=3600", data}, nil
}
