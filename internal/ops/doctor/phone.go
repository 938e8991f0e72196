package doctor

import (
	"fmt"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
)

// missingPhone is one finding that names the jobs whose lines would not reach the push channel.
func (e *exam) missingPhone(records []messages.JobRecord) []Finding {
	var ids []string
	for _, record := range records {
		if outcome.MissesPhone(record.Job, e.Settings.Channels) {
			ids = append(ids, string(record.Job.ID))
		}
	}
	if len(ids) == 0 {
		return nil
	}
	named := strings.Join(ids[:min(len(ids), maxListed)], ", ")
	if len(ids) > maxListed {
		named += fmt.Sprintf(" and %d more", len(ids)-maxListed)
	}
	return []Finding{{
		Warning, topicJob, fmt.Sprintf("%s cannot reach your phone: a line stays in Master Chief, and is not pushed to %s", named, e.Settings.Channels.Push),
		"`pippa job edit ID --push`, or set push: true in pippa.yaml",
	}}
}
