package salvage

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// triggerStore has a waiting delivery, a baseline and a ping's text for each of two jobs.
func triggerStore(lost ...messages.JobID) vfs.FS {
	disk := vfs.NewMem()
	store := must(persistence.Open("store", persistence.Options{FS: disk}))
	b := store.Batch()
	for _, job := range []messages.JobID{"a", "b"} {
		id := persistence.NextID[messages.TriggerID](b, "trigger")
		if !slices.Contains(lost, job) {
			persistence.Jobs.Put(b, messages.JobRecord{Job: messages.Job{ID: job, Hook: true, Command: "cat"}, Token: messages.Token(job)})
		}
		persistence.Triggers.Put(b, messages.Trigger{Job: job, RunCause: messages.RunCause{Trigger: messages.ByHook, TriggerID: id}, At: began})
		persistence.TriggerInputs.Put(b, messages.TriggerInput{ID: id, Data: []byte("body")})
		persistence.SeenDeliveries.Put(b, messages.SeenDelivery{Job: job, Digest: "digest", Trigger: id, At: began})
		persistence.WatchBaselines.Put(b, messages.WatchBaseline{Job: job, Command: "page", Text: "Price 40"})
		persistence.PingTexts.Put(b, messages.PingText{Job: job, Text: "copying"})
	}
	ok(errors.Join(b.Commit(), store.Close()))
	return disk
}

func triggerRecords(r persistence.Reader) [5]int {
	return [5]int{
		persistence.Triggers.Count(r, everything), persistence.TriggerInputs.Count(r, everything), persistence.SeenDeliveries.Count(r, everything),
		persistence.WatchBaselines.Count(r, everything), persistence.PingTexts.Count(r, everything),
	}
}

func TestASoundStoreKeepsItsDeliveries(t *testing.T) {
	t.Parallel()
	report, copied := salvaged(t, triggerStore())
	defer copied.Close()
	if got := triggerRecords(copied); got != [5]int{2, 2, 2, 2, 2} || report.Mended != nil {
		t.Errorf("kept %v, with the report %+v", got, report)
	}
}

func TestAfterALossNoDeliveryRunsTwiceAndTheOwnerIsTold(t *testing.T) {
	t.Parallel()
	report, copied := salvaged(t, triggerStore("b"))
	defer copied.Close()
	// A delivery that was dropped can be sent again, so its id is forgotten.
	if got := triggerRecords(copied); got != [5]int{0, 0, 0, 1, 1} {
		t.Errorf("kept %v", got)
	}
	if !slices.ContainsFunc(report.Mended, func(m Mended) bool { return strings.Contains(m.What, "hook deliveries") && m.Count == 2 }) {
		t.Errorf("the report is %+v", report)
	}
}
