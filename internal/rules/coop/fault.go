package coop

import (
	"errors"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// faultError is an error of a wake whose kind cannot be told from its refusal.
type faultError struct {
	error
	fault messages.ReviewFault
}

func (e faultError) Unwrap() error { return e.error }

func faultOf(cause error) messages.ReviewFault {
	known, marked := errors.AsType[faultError](cause)
	switch refusal := messages.RefusalOf(cause); {
	case marked:
		return known.fault
	case refusal == messages.Conflict:
		return messages.FaultOvertaken
	case refusal == messages.Invalid:
		return messages.FaultRefused
	}
	return ""
}

// WhyFailed tells the owner why a run failed. Its own error is worded for the model that has to mend it.
func WhyFailed(run messages.Review) string {
	switch run.Fault {
	case messages.FaultNoAnswer:
		_, why, _ := strings.Cut(run.Error, ": ")
		return strings.TrimSuffix("The Coop chief's model gave no answer: "+why, ": ")
	case messages.FaultUnreadable:
		return "The Coop chief's model did not give its decisions in a form that can be read."
	case messages.FaultNotAllowed:
		return "The Coop chief chose something that its role does not allow."
	case messages.FaultRefused:
		return "The Coop chief made a decision that the rules refuse, so nothing was changed."
	case messages.FaultOvertaken:
		return "Things changed during the review, so its decisions were dropped."
	}
	return run.Error
}
