package scheduler_test

import (
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func TestARepeatedRequestGetsTheJobThatItMadeWhileThatLasts(t *testing.T) {
	r := newRig(t, "09:00")
	create := func(request string) messages.JobID {
		return must(r, &messages.CreateJob{Job: command("", "@daily", "df"), Request: request}).Job.ID
	}
	first := create("key-10")
	r.boot()
	if again, shorter, none := create("key-10"), create("key-1"), create(""); again != first || shorter != "df-2" || none != "df-3" {
		t.Errorf("after %s: the same request got %s, one that starts alike %s, and none %s", first, again, shorter, none)
	}
	must(r, &messages.RemoveJob{ID: first})
	if r.job(create("key-10")).ID == "" {
		t.Error("a request whose job is gone did not make one")
	}
}
