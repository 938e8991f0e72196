package check

import (
	"fmt"
	"reflect"

	"github.com/pippa-runtime/pippa/messages"
)

// Accepted checks that a request which the node has just answered did what it asked for.
func (c *Checker) Accepted(request, answer any) {
	if !c.ownerGot(request, answer) || !c.jobsGot(request, answer) || !c.itemsGot(request, answer) || !c.workerGot(request, answer) {
		c.Fail(InputTakesEffect, "%s was accepted, and the store does not show it: %.300s", reflect.TypeOf(request).Elem().Name(), fmt.Sprintf("%+v", answer))
	}
}

// Refused checks the answer to a request that no node may accept.
func (c *Checker) Refused(mistake string, err error) {
	if messages.RefusalOf(err) == "" {
		c.Fail(MistakeRefused, "%s was not refused (%v)", mistake, err)
	}
}
