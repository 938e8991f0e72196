package coop

import (
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// seenAtStep is how stale SeenAt may grow, so that most polls write nothing.
const seenAtStep = time.Minute

// Enroll returns the session's enrollment, which it makes if there is none.
func (l Ledger) Enroll(request *messages.Enroll) (messages.Enrollment, error) {
	worker, session := request.Worker, strings.TrimSpace(request.Session)
	if session == "" || len(session) > messages.MaxIDBytes {
		return messages.Enrollment{}, messages.Invalid.Errorf("session is a name of 1 to %d bytes", messages.MaxIDBytes)
	}
	enrollment, found := l.Tx.Session(worker, session)
	if !found {
		if last := orZero(l.Tx.LastRetired(worker, session)); request.UnlessRetired && last.Dismissed {
			return last, messages.Conflict.Errorf("the session %s (%s) was retired", session, last.ID)
		}
		enrollment = l.enroll(worker, session)
		l.record(messages.CoopEvent{Actor: worker, Action: messages.DeedEnroll, Reason: string(enrollment.ID), Session: session})
	}
	if enrollment.Exited || request.Claims && !enrollment.Claims {
		enrollment.Exited, enrollment.Claims = false, enrollment.Claims || request.Claims
		l.Tx.PutEnrollment(enrollment)
	}
	return l.markSeen(enrollment), nil
}

func (l Ledger) enroll(worker messages.Sender, session string) messages.Enrollment {
	enrollment := messages.Enrollment{
		ID: messages.EnrollmentID(l.Tx.NextID("enrollment")), Worker: worker, Session: session, SeenAt: l.Now,
	}
	l.Tx.PutEnrollment(enrollment)
	return enrollment
}

// Leave retires a worker's own enrollment: at once or, if it may wait, when its last hold ends.
func (l Ledger) Leave(worker messages.Sender, id messages.EnrollmentID, whenIdle bool) (messages.Enrollment, error) {
	enrollment, err := l.CheckIn(worker, id)
	if err != nil {
		return enrollment, err
	}
	if whenIdle && enrollment.Holds > 0 {
		enrollment.Exited = true
		l.Tx.PutEnrollment(enrollment)
		return enrollment, nil
	}
	l.record(messages.CoopEvent{
		Actor: worker, Action: messages.Deed(messages.ActionRetire), Reason: string(id), Session: enrollment.Session,
	})
	return l.retire(enrollment)
}

func (l Ledger) retire(enrollment messages.Enrollment) (messages.Enrollment, error) {
	if enrollment.Holds > 0 {
		return enrollment, messages.Conflict.Errorf("%s still holds work, so it cannot be retired", enrollment.ID)
	}
	enrollment.Retired = true
	l.Tx.PutEnrollment(enrollment)
	return enrollment, nil
}

// CheckIn returns an enrollment that the worker may use, and notes that it called.
func (l Ledger) CheckIn(worker messages.Sender, id messages.EnrollmentID) (messages.Enrollment, error) {
	enrollment, found := l.Tx.Enrollment(id)
	switch {
	case !found:
		return enrollment, messages.NotFound.Errorf("there is no enrollment %q; enroll first", id)
	case enrollment.Worker != worker:
		return messages.Enrollment{}, messages.Forbidden.Errorf("%s belongs to another worker", id)
	case enrollment.Retired:
		return enrollment, messages.Conflict.Errorf("%s was retired; enroll again", id)
	}
	return l.markSeen(enrollment), nil
}

func (l Ledger) markSeen(enrollment messages.Enrollment) messages.Enrollment {
	if l.Now.Sub(enrollment.SeenAt).Abs() >= seenAtStep {
		enrollment.SeenAt = l.Now
		l.Tx.PutEnrollment(enrollment)
	}
	return enrollment
}
