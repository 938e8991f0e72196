package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/inbound/keys"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	lowDisk      = 1 << 30
	criticalDisk = 100 << 20
	// clockSlack is more than a time daemon's correction.
	clockSlack = time.Minute
)

// Size writes a count of bytes for people.
func Size(bytes uint64) string {
	size, unit := float64(bytes)/1024, 0
	units := []string{"KiB", "MiB", "GiB", "TiB"}
	for ; size >= 1024 && unit < len(units)-1; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("%.1f %s", size, units[unit])
}

func (e *exam) disk() {
	var volume syscall.Statfs_t
	// A data directory that is missing has its own finding.
	if syscall.Statfs(e.DataDir, &volume) == nil {
		e.findings = append(e.findings, diskFinding(volume.Bavail*uint64(volume.Bsize)))
	}
	e.largestJobs()
	e.format1Copy()
}

func diskFinding(free uint64) Finding {
	finding := Finding{Warning, topicDisk, Size(free) + " free", "free some space, or shorten keep_output and keep_failed_output; the node stops when its disk is full"}
	switch {
	case free < criticalDisk:
		finding.Severity = Problem
	case free >= lowDisk:
		finding.Severity, finding.Remedy = OK, ""
	}
	return finding
}

func (e *exam) keyFiles() {
	for _, name := range []string{keys.OwnerFile, keys.CoopFile, config.SecretsFile} {
		path := filepath.Join(e.DataDir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
			e.add(Warning, topicConfig, name+" is not private to you", fmt.Sprintf("chmod 600 %q", path))
		}
	}
}

// clock has only the store to go by: a record from the future means that the clock was ahead, or is behind.
func (e *exam) clock() {
	master := persistence.Conversations.GetOrZero(e.Store, messages.Master)
	run, _ := persistence.First(persistence.Runs.Scan(e.Store, persistence.Range{Reverse: true}))
	if ahead := max(master.UpdatedAt.Sub(e.now), run.ScheduledAt.Sub(e.now)); ahead > clockSlack {
		e.add(Warning, topicClock, fmt.Sprintf("the clock is %s behind the newest record", messages.Duration(ahead.Round(time.Second))),
			"check `date`, and turn on network time; slots that already ran will not run again")
		return
	}
	zone := time.Local
	if e.Settings != nil {
		zone = e.Settings.Zone
	}
	e.fine(topicClock, "it is %s for your jobs", e.now.In(zone).Format("Mon 15:04 MST"))
}
