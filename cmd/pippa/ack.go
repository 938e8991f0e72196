package main

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

type ackCmd struct {
	IDs []messages.AttentionID `arg:"" optional:"" name:"id" help:"From pippa needs."`
	All bool                   `help:"Every open item. Tool calls that wait, and snoozed items, are left."`
	Job messages.JobID         `placeholder:"JOB" help:"Every open item of this job."`
}

func (c *ackCmd) Validate() error {
	if (len(c.IDs) > 0) == (c.All || c.Job != "") {
		return errors.New("give either ids from `pippa needs`, or --all, or --job")
	}
	return nil
}

func (c *ackCmd) Run(a *app) error {
	if len(c.IDs) == 0 {
		return c.ackMany(a)
	}
	for _, id := range c.IDs {
		need, err := call[messages.Need](a, http.MethodPost, client.Path("/v1/attention/%s/ack", id), nil)
		if err != nil {
			return err
		}
		verb, words := "Acknowledged", oneLine(need.Words())
		if item, entry := id.Split(); entry != 0 {
			// The item's own words are those of an entry that is left.
			words = fmt.Sprintf("entry %d of %s", entry, item)
		}
		if call := need.Approval; call != nil {
			verb, words = "Declined", string(callCell(call.Tool, call.Arguments))
		}
		if err := a.show(need, func() { a.printf("%s %s: %s\n", verb, need.Name, words) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *ackCmd) ackMany(a *app) error {
	type which struct {
		All bool           `json:"all,omitempty"`
		Job messages.JobID `json:"job,omitempty"`
	}
	type counted struct {
		Acknowledged int `json:"acknowledged"`
	}
	done, err := call[counted](a, http.MethodPost, "/v1/attention/ack", which{c.All, c.Job})
	if err != nil {
		return err
	}
	return a.show(done, func() {
		switch {
		case done.Acknowledged > 0:
			a.printf("Acknowledged %d; `pippa needs --closed` lists what ended, and `pippa reopen ID` takes one back.\n", done.Acknowledged)
		case c.Job != "":
			a.printf("There was no open item of %s alone. One that it shares with other jobs is acknowledged by its id.\n", c.Job)
		default:
			a.printf("There was no open item to acknowledge.\n")
		}
	})
}
