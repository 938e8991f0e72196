package backup

import (
	"bufio"
	"fmt"
	"io"

	"github.com/pippa-runtime/pippa/persistence"
)

// Export writes every record as one line of JSON, with the name of its table.
func Export(out io.Writer, r persistence.Reader) error {
	lines := bufio.NewWriterSize(out, 64<<10)
	if unreadable := persistence.Catch(func() {
		for table, record := range persistence.Records(r) {
			if _, err := fmt.Fprintf(lines, "{\"table\":%q,\"record\":%s}\n", table, record); err != nil {
				return
			}
		}
	}); unreadable != nil {
		return unreadable
	}
	return lines.Flush()
}
