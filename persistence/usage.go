package persistence

import "github.com/pippa-runtime/pippa/messages"

// JobBytes estimates the disk that each job's history takes, removed jobs
// included: its rows, and its share of the runs, the turns and the feed. It
// reads no output. A store that is open for reading leaves out its log.
func (s *Store) JobBytes() map[messages.JobID]uint64 {
	if !s.readOnly {
		check(s.db.Flush())
	}
	estimate := func(lower, upper []byte) uint64 {
		size, err := s.db.EstimateDiskUsage(lower, upper)
		check(err)
		return size
	}
	var shared, allRows uint64
	for _, table := range []space{Runs.space, Turns.space, feed.space} {
		// A table's indexes sort just before it.
		shared += estimate([]byte(table+"."), successor(table.encode()))
	}
	for head := range Conversations.Scan(s, Range{}) {
		allRows += uint64(head.Rows)
	}
	sizes := map[messages.JobID]uint64{}
	for head := range Conversations.Scan(s, Range{}) {
		if job, isJob := head.ID.Job(); isJob && head.Rows > 0 {
			sizes[job] = estimate(Rows.bounds(Under(head.ID))) + uint64(float64(shared)*float64(head.Rows)/float64(allRows))
		}
	}
	return sizes
}
