package scheduler

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (s *scheduler) create(b *persistence.Batch, job messages.Job, request string) (messages.JobRecord, error) {
	if made, repeated := persistence.First(persistence.JobsByRequest.Scan(b, persistence.Under(request))); repeated {
		return made, nil
	}
	if job.ID == "" {
		job.ID = s.freeID(b, schedule.SuggestID(job))
	}
	job, err := s.checkJob(job)
	switch {
	case err != nil:
	case s.jobs[job.ID] != nil:
		err = messages.Conflict.Errorf("there is already a job %q; edit that one, or choose another id", job.ID)
	case len(s.jobs) >= messages.MaxJobs:
		err = messages.Invalid.Errorf("the node has its limit of %d jobs; remove one first", messages.MaxJobs)
	default:
		err = cmp.Or(schedule.CheckAhead(job, s.Settings().Zone, s.Now()), schedule.CheckAfter(job, s.afterOf))
	}
	if err != nil {
		return messages.JobRecord{}, err
	}
	persistence.RemovedJobs.Delete(b, job.ID)
	s.forgetTriggers(b, job.ID)
	record := s.newRecord(b, job.ID, messages.InStore)
	record.Request = request
	return s.define(b, record, job), nil
}

// checkJob is for a job that is being saved, which fixes a relative time.
func (s *scheduler) checkJob(job messages.Job) (messages.Job, error) {
	job, err := schedule.Fix(job, s.Settings().Zone, s.Now())
	if err != nil {
		return job, err
	}
	return schedule.CheckJob(job, s.Settings())
}

// freeID also passes over the ids of removed jobs, whose runs a new job should not inherit by chance.
func (s *scheduler) freeID(b *persistence.Batch, stem messages.JobID) messages.JobID {
	id := stem
	for n := 2; s.jobs[id] != nil || persistence.HasRuns(b, id); n++ {
		id = stem + messages.JobID("-"+strconv.Itoa(n))
	}
	return id
}

// newRecord allows for a removed job with the same id. Its failures may still be open, so the
// first success must clear them, and the owner's old answers to it count as read.
func (s *scheduler) newRecord(b *persistence.Batch, id messages.JobID, home messages.JobHome) messages.JobRecord {
	conversation := persistence.Conversations.GetOrZero(b, id.Conversation())
	return messages.JobRecord{Home: home, CreatedAt: s.Now(), Failing: persistence.HasRuns(b, id), AnswersRead: conversation.Rows}
}

func (s *scheduler) edit(b *persistence.Batch, id messages.JobID, patch []byte) (messages.JobRecord, error) {
	record, found := persistence.Jobs.Get(b, id)
	if !found {
		return record, view.NoSuchJob(id)
	}
	job, err := schedule.Patch(record.Job, patch)
	if err != nil {
		return record, err
	}
	// A job can be paused even if it names something that the config has since lost.
	onlyPaused := record.Job
	onlyPaused.Paused = job.Paused
	if !reflect.DeepEqual(job, onlyPaused) {
		job, err = s.checkEdit(record, job)
		if err != nil {
			return record, err
		}
	}
	return s.define(b, record, job), nil
}

func (s *scheduler) checkEdit(record messages.JobRecord, job messages.Job) (messages.Job, error) {
	if record.Home == messages.InFile {
		return job, belongsToFile(record.Job.ID)
	}
	settings := s.Settings()
	job, err := s.checkJob(job)
	if err != nil {
		return job, err
	}
	if job.ID != record.Job.ID {
		return job, &schedule.FieldError{Field: "id", Problem: "it cannot change; change the name, or add a new job"}
	}
	if slots, _ := schedule.Of(job, settings.Zone); slots.String() != record.Timing {
		err = schedule.CheckAhead(job, settings.Zone, s.Now())
	}
	if err == nil && job.After != record.Job.After {
		err = schedule.CheckAfter(job, s.afterOf)
	}
	return job, err
}

func belongsToFile(id messages.JobID) error {
	return messages.Conflict.Errorf("the job %q belongs to pippa.yaml; change it there (from here it can be run, paused and resumed)", id)
}

func (s *scheduler) remove(b *persistence.Batch, id messages.JobID) (messages.JobRecord, error) {
	record, found := persistence.Jobs.Get(b, id)
	if !found {
		return record, view.NoSuchJob(id)
	}
	if record.Home == messages.InFile {
		return record, belongsToFile(id)
	}
	s.forget(b, id)
	s.forgetTriggers(b, id)
	if record.AlsoInFile {
		s.reconcile(b)
	}
	return record, nil
}

func (s *scheduler) forget(b *persistence.Batch, id messages.JobID) {
	closeItemsOf(b, persistence.Jobs.MustGet(b, id))
	persistence.Jobs.Delete(b, id)
	if job := s.jobs[id]; job != nil {
		s.agenda.drop(job)
		s.setUnknown(job, false)
		s.setAfter(job, "")
		delete(s.jobs, id)
	}
	if live := s.live[id]; live != nil && live.State == messages.RunWaiting {
		s.withdraw(b, live, removedWhileWaiting)
	}
}

// reconcile brings the stored jobs in line with the file and the owner's zone.
func (s *scheduler) reconcile(b *persistence.Batch) {
	s.expireRemoved(b)
	listed := s.Settings().Jobs
	inFile := make(map[messages.JobID]messages.Job, len(listed))
	for _, job := range listed {
		inFile[job.ID] = job
	}
	for _, record := range slices.Collect(persistence.Jobs.Scan(b, persistence.Range{})) {
		job, isInFile := inFile[record.Job.ID]
		switch {
		case record.Home == messages.InStore:
			record.AlsoInFile = isInFile
			s.define(b, record, record.Job)
		case isInFile:
			s.followFile(b, record, job)
		default:
			s.removeFromFile(b, record)
		}
	}
	for _, job := range listed {
		if s.jobs[job.ID] == nil {
			s.addFromFile(b, job)
		}
	}
}

// define stores the job in its record and puts it on the agenda. Only a new timing, a resume or a change of expect moves the anchor.
func (s *scheduler) define(b *persistence.Batch, record messages.JobRecord, job messages.Job) messages.JobRecord {
	now := s.Now()
	slots, err := schedule.Of(job, s.Settings().Zone)
	if err != nil {
		s.Log.Error("a job cannot be scheduled", "job", job.ID, "error", err)
	}
	moved := err == nil && (slots.String() != record.Timing || record.Job.Paused && !job.Paused || record.Job.Expect != job.Expect)
	s.followPause(b, record, job, moved)
	if moved {
		record.Timing, record.Anchor, record.Cursor = slots.String(), now, now
	}
	if moved || !job.Expect {
		record.PingStarted = time.Time{}
	}
	record.Token = s.tokenFor(record, job)
	record.Job = job
	if stored, found := persistence.Jobs.Get(b, job.ID); !found || !reflect.DeepEqual(stored, record) {
		persistence.Jobs.Put(b, record)
	}

	tracked := cmp.Or(s.jobs[job.ID], &entry{id: job.ID, place: unlisted})
	if moved || s.jobs[job.ID] == nil {
		tracked.anchor, tracked.cursor = record.Anchor, record.Cursor
		if record.Cursor.After(now) {
			tracked.cursor = now
		}
	}
	tracked.slots, tracked.expects, tracked.token, tracked.createdAt = &slots, expectationOf(record), record.Token, record.CreatedAt
	s.setAfter(tracked, job.After)
	if err != nil || job.Paused {
		tracked.slots = nil
	}
	s.jobs[job.ID] = tracked
	s.setUnknown(tracked, record.Unknowns >= outcome.WorryingUnknowns)
	s.agenda.plan(tracked)
	s.hastenRetry(b, job)
	s.reconsider(job.ID)
	return record
}

func (s *scheduler) setUnknown(job *entry, unknown bool) {
	switch {
	case unknown && !job.unknown:
		s.unknownJobs++
	case job.unknown && !unknown:
		s.unknownJobs--
	}
	job.unknown = unknown
}
