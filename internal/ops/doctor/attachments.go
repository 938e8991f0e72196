package doctor

import (
	"os/exec"

	"github.com/pippa-runtime/pippa/internal/attachments"
)

const topicAttachments Topic = "files"

// pdfReader is no warning, since many owners never send a PDF. One who does is told in the answer.
func (e *exam) pdfReader() {
	if _, err := exec.LookPath(attachments.PDFProgram); err != nil {
		e.fine(topicAttachments, "a PDF that you attach is kept but not read; to have it read, %s", attachments.PDFRemedy)
	}
}
