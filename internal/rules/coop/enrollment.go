package coop

import (
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// sightingStep is how stale SeenAt may grow, so that most polls write nothing.
const sightingStep = time.Minute

// Enroll returns the session's enrollment, which it makes if there is none.
func (c Clerk) Enroll(worker messages.Sender, session string) (messages.Enrollment, error) {
	session = strings.TrimSpace(session)
	if session == "" || len(session) > messages.MaxIDBytes {
		return messages.Enrollment{}, messages.Invalid.Errorf("session is a name of 1 to %d bytes", messages.MaxIDBytes)
	}
	if enrollment, found := c.Books.Session(worker, session); found {
		return c.sight(enrollment), nil
	}
	enrollment := c.enroll(worker, session)
	c.record(messages.CoopEvent{Actor: worker, Action: messages.DeedEnroll, Reason: string(enrollment.ID), Session: session})
	return enrollment, nil
}

func (c Clerk) enroll(worker messages.Sender, session string) messages.Enrollment {
	enrollment := messages.Enrollment{
		ID: messages.EnrollmentID(c.Books.NextID("enrollment")), Worker: worker, Session: session, SeenAt: c.Now,
	}
	c.Books.PutEnrollment(enrollment)
	return enrollment
}

// Leave retires a worker's own enrollment.
func (c Clerk) Leave(worker messages.Sender, id messages.EnrollmentID) (messages.Enrollment, error) {
	enrollment, err := c.Visit(worker, id)
	if err != nil {
		return enrollment, err
	}
	c.record(messages.CoopEvent{
		Actor: worker, Action: messages.Deed(messages.ActionRetire), Reason: string(id), Session: enrollment.Session,
	})
	return c.retire(enrollment)
}

func (c Clerk) retire(enrollment messages.Enrollment) (messages.Enrollment, error) {
	if enrollment.Holds > 0 {
		return enrollment, messages.Conflict.Errorf("%s still holds work, so it cannot be retired", enrollment.ID)
	}
	enrollment.Retired = true
	c.Books.PutEnrollment(enrollment)
	return enrollment, nil
}

// Visit returns an enrollment that the worker may use, and notes that it called.
func (c Clerk) Visit(worker messages.Sender, id messages.EnrollmentID) (messages.Enrollment, error) {
	enrollment, found := c.Books.Enrollment(id)
	switch {
	case !found:
		return enrollment, messages.NotFound.Errorf("there is no enrollment %q; enroll first", id)
	case enrollment.Worker != worker:
		return messages.Enrollment{}, messages.Forbidden.Errorf("%s belongs to another worker", id)
	case enrollment.Retired:
		return enrollment, messages.Conflict.Errorf("%s was retired; enroll again", id)
	}
	return c.sight(enrollment), nil
}

func (c Clerk) sight(enrollment messages.Enrollment) messages.Enrollment {
	if c.Now.Sub(enrollment.SeenAt).Abs() >= sightingStep {
		enrollment.SeenAt = c.Now
		c.Books.PutEnrollment(enrollment)
	}
	return enrollment
}
