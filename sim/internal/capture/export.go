package capture

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxLineBytes is well above the largest record, so that a file of another kind is refused before it fills the memory.
const maxLineBytes = 64 << 20

// storeTable has one record in each export, which comes after the jobs, rows and runs.
const storeTable = "store"

// export is what a capture needs of the output of `pippa export`.
type export struct {
	jobs       map[messages.JobID]messages.JobRecord
	removed    map[messages.JobID]messages.RemovedJob
	runs       []messages.Run
	triggers   []messages.Trigger
	turns      []messages.Turn
	needs      map[messages.AttentionID]messages.Attention
	deliveries []messages.Delivery
	usage      []messages.Usage
	// lines are Master Chief's report rows, reports those of the report logs, and answers the owner's to jobs.
	lines, reports, answers []messages.Row

	items       map[messages.ItemID]messages.Item
	events      []messages.CoopEvent
	workReports []messages.WorkReport
	reviews     []messages.Review
	role        messages.CoopRole

	// unseen holds the turns that a row belongs to and that have not been read yet. Turns come after the store record, so any that is left shows a cut.
	unseen map[messages.TurnID]bool

	// signs are the times at which the node is known to have been running, in order.
	signs []time.Time
}

func readExport(name string, in io.Reader) (*export, error) {
	e := &export{
		jobs: map[messages.JobID]messages.JobRecord{}, removed: map[messages.JobID]messages.RemovedJob{},
		needs: map[messages.AttentionID]messages.Attention{}, items: map[messages.ItemID]messages.Item{}, unseen: map[messages.TurnID]bool{},
	}
	in, err := unzipped(in)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	readers, stores := e.readers(), 0
	readers[storeTable] = func(json.RawMessage) error { stores++; return nil }
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	for number := 1; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var line struct {
			Table  string          `json:"table"`
			Record json.RawMessage `json:"record"`
		}
		// The decoder's own error is left out, since it can quote the line.
		broken := json.Unmarshal(lines.Bytes(), &line) != nil || line.Table == ""
		if read := readers[line.Table]; broken || read != nil && read(line.Record) != nil {
			return nil, fmt.Errorf("%s line %d is not a whole record; make the file with `pippa export > FILE`", name, number)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	switch {
	case len(e.signs) == 0:
		return nil, errors.New(name + " holds no job, run, turn or report; make the file with `pippa export > FILE`")
	case stores == 0 || len(e.unseen) > 0:
		return nil, errors.New(name + " is only a part of an export; make the file with `pippa export > FILE`, and take a part with --from, --to or --job")
	case stores > 1:
		return nil, errors.New(name + " holds more than one export; make the file with `pippa export > FILE`")
	}
	slices.SortFunc(e.signs, time.Time.Compare)
	slices.SortStableFunc(e.runs, func(a, b messages.Run) int { return a.ScheduledAt.Compare(b.ScheduledAt) })
	slices.SortStableFunc(e.events, func(a, b messages.CoopEvent) int { return a.At.Compare(b.At) })
	return e, nil
}

func unzipped(in io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(in)
	// A failure to read comes again with the first line.
	if head, _ := buffered.Peek(2); string(head) == "\x1f\x8b" {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

type reader func(json.RawMessage) error

func into[T any](keep func(T)) reader {
	return func(raw json.RawMessage) error {
		var record T
		err := json.Unmarshal(raw, &record)
		keep(record)
		return err
	}
}

func (e *export) readers() map[string]reader {
	return map[string]reader{
		persistence.Rows.Name(): into(e.row),
		persistence.Runs.Name(): into(e.run),
		persistence.Jobs.Name(): into(func(job messages.JobRecord) {
			e.jobs[job.Job.ID] = job
			e.alive(job.CreatedAt, job.Anchor)
		}),
		persistence.RemovedJobs.Name(): into(func(job messages.RemovedJob) {
			e.removed[job.Record.Job.ID] = job
			e.alive(job.Record.CreatedAt, job.At)
		}),
		persistence.Triggers.Name(): into(func(trigger messages.Trigger) {
			e.triggers = append(e.triggers, trigger)
			e.alive(trigger.At)
		}),
		persistence.Turns.Name(): into(func(turn messages.Turn) {
			delete(e.unseen, turn.ID)
			turn.Reply = ""
			if turn.Origin == messages.FromJob || turn.Origin == messages.FromWake {
				turn.Text = ""
			}
			e.turns = append(e.turns, turn)
			e.alive(turn.CreatedAt, turn.StartedAt, turn.EndedAt)
		}),
		persistence.Attention.Name(): into(func(need messages.Attention) {
			e.needs[need.ID] = need.Filled()
			e.alive(need.CreatedAt, need.UpdatedAt)
		}),
		persistence.Outbox.Name(): into(func(delivery messages.Delivery) {
			e.deliveries = append(e.deliveries, delivery)
			e.alive(delivery.QueuedAt, delivery.EndedAt)
		}),
		persistence.CoopEvents.Name(): into(func(event messages.CoopEvent) {
			e.events = append(e.events, event)
			e.alive(event.At)
		}),
		persistence.Reviews.Name(): into(func(review messages.Review) {
			e.reviews = append(e.reviews, review)
			e.alive(review.CreatedAt, review.SubmittedAt, review.EndedAt)
		}),
		persistence.Usage.Name():       into(func(usage messages.Usage) { e.usage = append(e.usage, usage) }),
		persistence.Items.Name():       into(func(item messages.Item) { e.items[item.ID] = item }),
		persistence.WorkReports.Name(): into(func(report messages.WorkReport) { e.workReports = append(e.workReports, report) }),
		persistence.CoopRole.Name():    into(func(role messages.CoopRole) { e.role = role }),
	}
}

func (e *export) alive(times ...time.Time) {
	for _, at := range times {
		if !at.IsZero() {
			e.signs = append(e.signs, at)
		}
	}
}

func (e *export) run(run messages.Run) {
	// Salvage leaves a run whose definition was lost with only its job's id.
	if job := run.Definition; job != nil && job.Action() == messages.DoPrompt && job.Prompt == "" {
		run.Definition = nil
	}
	if run.Queue != nil {
		run.Queue = &messages.QueueCheck{NewDrafts: run.Queue.NewDrafts}
	}
	e.runs = append(e.runs, run)
	e.alive(run.StartedAt, run.EndedAt)
}

func (e *export) row(row messages.Row) {
	e.alive(row.At)
	if row.Turn != "" && !row.Expired {
		e.unseen[row.Turn] = true
	}
	switch {
	case row.Kind == messages.RowReport && row.Conversation == messages.Master:
		e.lines = append(e.lines, row)
	case row.Kind == messages.RowReport && row.Conversation.Kind() == messages.KindReportLog:
		e.reports = append(e.reports, row)
	case row.Answers != nil:
		e.answers = append(e.answers, row)
	}
}
