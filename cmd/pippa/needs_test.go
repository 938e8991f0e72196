package main

import (
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// awaitNeedCount returns "Needs you" once it is this long.
func (in *install) awaitNeedCount(count int) []messages.Need {
	in.tb.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		needs := runJSON[client.List[messages.Need]](in, "needs").Items
		if len(needs) == count {
			return needs
		}
		if time.Now().After(deadline) {
			in.tb.Fatalf("want %d items, got %+v", count, needs)
		}
	}
}

func TestAnItemIsPutOffTakenBackAndEndsByItself(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "timezone: Asia/Seoul\n").serve()
	fail := func(summary string) {
		in.run("report", "--name", "Backup", "--status", "failed", "--key", "backup", "--summary", summary)
	}
	fail("repo locked")
	wantContains(t, in.run("snooze", "need-1", "monday"), "Snoozed Backup until", "09:00")
	wantContains(t, in.fail("snooze", "need-1", "someday"), "not a time to snooze until")
	fail("repo locked")
	wantContains(t, in.run("needs"), "Nothing needs you.")
	wantContains(t, in.run("needs", "--snoozed"), "need-1")
	wantContains(t, in.run("why", "need-1"), "repo locked", "come up 2 times", "09:00 KST", "a good report comes")
	wantContains(t, in.fail("why", "need-9"), "there is no item")

	fail("cannot open /mnt/my_photos (disk > 95%)")
	wantContains(t, in.run("needs"), "repo locked", "cannot open /mnt/my_photos (disk > 95%)")
	wantContains(t, in.run("ack", "--all"), "Acknowledged 1")
	wantContains(t, in.run("needs", "--closed"), "need-1", "you acknowledged it")
	wantContains(t, in.run("reopen", "need-1"), "Reopened Backup")

	in.run("snooze", "need-1", "200ms")
	in.awaitNeedCount(1)
	in.run("report", "--name", "Backup", "--status", "success")
	wantContains(t, in.run("needs", "--closed"), "it recovered")
	wantContains(t, in.fail("reopen", "need-1"), "ended by itself")
	wantContains(t, in.fail("ack", "--job", "nobody"), "there is no job")
	wantContains(t, in.fail("ack"), "--all")
}

func TestAnOverflowEntryIsAcknowledgedSinglyAndSnoozedWithItsItem(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	for _, word := range strings.Fields("one two three four five six seven") {
		in.run("report", "--name", "Tidy", "--status", "question", "--summary", "Delete "+word+"?")
	}
	if said := in.run("ack", "need-6.2"); !strings.Contains(said, "entry 2 of need-6") || strings.Contains(said, "six") {
		t.Errorf("ack said: %s", said)
	}
	wantContains(t, in.fail("snooze", "need-6.1", "2h"), "only the whole item, need-6")
	wantContains(t, in.run("why", "need-6.1"), "five items open", "Delete six?")
	snoozed := nodetest.Call[messages.Need](t, in.owner, "POST", "/v1/attention/need-6/snooze", map[string]string{"for": "2 Hours"})
	if length := snoozed.SnoozedUntil.Sub(snoozed.UpdatedAt).Round(time.Minute); length != 2*time.Hour {
		t.Errorf("it is snoozed for %s", length)
	}
}

func TestAMessageSaysThatItsItemIsBackFromASnooze(t *testing.T) {
	t.Parallel()
	in, phone := withPhone(t, "")
	in.run("report", "--name", "Backup", "--status", "failed", "--summary", "Disk full")
	phone.Await("Backup: failed\nDisk full")
	in.run("snooze", "need-1", "200ms")
	phone.Await("Backup: failed, back from a snooze\nDisk full")
}

func TestQuietTroubleIsListedWithNoLineUntilItIsMended(t *testing.T) {
	t.Parallel()
	job := func(command string) string {
		return "jobs:\n  - {id: sync, schedule: 0 0 1 1 *, notify: chief, command: '" + command + "'}\n"
	}
	in := newInstall(t, job("echo CRON_OUTCOME: fine")).serve()
	for range 3 {
		// The command's exit status follows the run's, which is not the point here.
		_ = in.command("job", "run", "sync").Run()
	}
	wantContains(t, in.awaitNeedCount(1)[0].Text, "outcomes were unknown")
	wantContains(t, in.run("why", "run-3"), "listed in Needs you")

	in.configure("jobz: []\n")
	wantContains(t, in.awaitNeedCount(2)[1].Text, "refused", "jobz")
	wantContains(t, in.run("why", "need-1"), "with no line", "its cause is mended")
	in.configure(job("echo mended"))
	in.awaitNeedCount(1)
	in.run("job", "run", "sync")
	in.awaitNeedCount(0)
	if log := in.run("log"); strings.Contains(log, "unknown") || strings.Contains(log, "refused") {
		t.Errorf("Master Chief has a line:\n%s", log)
	}
}
