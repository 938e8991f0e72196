package forget

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pippa-runtime/pippa/internal/attachments"
)

// planAttachments lists the node's copies of the files that came with messages, where they have the text.
func (p *Plan) planAttachments(text Text) {
	workspace := attachments.Workspace(p.Workspace)
	_ = fs.WalkDir(os.DirFS(p.Workspace), attachments.Dir, func(name string, entry fs.DirEntry, walkErr error) error {
		if walkErr == nil && entry.Type().IsRegular() {
			p.planAttachment(workspace, name, text)
		}
		return nil
	})
}

func (p *Plan) planAttachment(workspace attachments.Workspace, name string, text Text) {
	path := filepath.Join(p.Workspace, name)
	// One that cannot be read is left to the list of other files.
	data, _ := workspace.Content(name)
	if attachments.IsPDF(data) {
		if copied, _ := workspace.Content(name + attachments.TextCopy); text.in(string(copied)) {
			p.PDFs = append(p.PDFs, path)
			return
		}
	}
	if content, isText := attachments.Decode(data); isText && text.in(content) || text.in(filepath.Base(name)) {
		p.Attachments = append(p.Attachments, path)
	}
}

// changeAttachments deletes the PDFs first, because only their text copies show that they have it.
func (p *Plan) changeAttachments(text Text) error {
	for _, path := range p.PDFs {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	var failures []error
	for _, path := range p.Attachments {
		failures = append(failures, removeFromAttachment(path, text))
	}
	return errors.Join(failures...)
}

// removeFromAttachment changes its name as the records' paths were changed, so that they still lead to it.
func removeFromAttachment(path string, text Text) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if content, isText := attachments.Decode(data); isText && text.in(content) {
		if err := replaceFile(path, text.removeFrom(content)); err != nil {
			return err
		}
	}
	return os.Rename(path, filepath.Join(filepath.Dir(path), text.removeFrom(filepath.Base(path))))
}
