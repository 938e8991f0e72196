package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	largestNamed = 3
	// largeJob is the history that is worth a warning.
	largeJob = 1 << 30
)

func (e *exam) largestJobs() {
	store, isStore := e.Store.(*persistence.Store)
	if !isStore {
		return
	}
	sizes := store.JobBytes()
	jobs := slices.SortedFunc(maps.Keys(sizes), func(a, b messages.JobID) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
	if len(jobs) == 0 {
		return
	}
	var named []string
	for _, job := range jobs[:min(len(jobs), largestNamed)] {
		named = append(named, fmt.Sprintf("%s (%s)", job, Size(sizes[job])))
	}
	finding := Finding{OK, topicDisk, "the jobs that use the most are " + strings.Join(named, ", "), ""}
	if sizes[jobs[0]] >= largeJob {
		finding.Severity = Warning
		finding.Remedy = "have it print less, or shorten keep_output and keep_failed_output; a failure's output stays until its item is closed"
	}
	e.findings = append(e.findings, finding)
}

func (e *exam) format1Copy() {
	kept := persistence.Format1Copy(filepath.Join(e.DataDir, config.StoreDir))
	if _, err := os.Stat(kept); err == nil {
		e.fine(topicDisk, "%s is the store from before its upgrade; delete it once you will not go back", kept)
	}
}
