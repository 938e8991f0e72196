about: A NAS starts, logs, fails and succeeds. What it said along the way is its run's output, a second start gives no more time, and a start that the node slept through is not held against it.
lasts: 7h

config:
  coop: {tick: 1h}

steps:
  - add_job: {id: nas, schedule: "0 * * * *", expect: true, grace: 20m, notify: chief}
  - {at: 1m, run_job: nas}
  # A sender's clock may be a little ahead.
  - {at: 59m55s, ping: {job: nas, signal: start, body: Begun.}}
  - {at: 61m, ping: {job: nas, signal: log, body: "10%\r100%\n"}}
  - {at: 62m, ping: {job: nas, signal: log}}
  - {at: 63m, fault: panic, on: conversations}
  - {at: 65m, ping: {job: nas, body: Finished.}}
  - {at: 2h, ping: {job: nas, signal: fail, body: Disk full.}}
  - {at: 3h, ping: {job: nas, signal: start, body: Begun again.}}
  - {at: 190m, ping: {job: nas, signal: start}}
  - {at: 4h, ping: {job: nas, signal: start}}
  - {at: 245m, fault: sleep, for: 5m}
  - {at: 270m, rotate_job: nas}
  - {at: 290m, fault: crash, for: 75m}
  - {at: 6h30m, read_jobs: true}
  - {at: 6h31m, ping: {job: nas, signal: start, body: Never read.}}
  - {at: 6h32m, edit_job: {id: nas, schedule: "5 * * * *"}}
  - {at: 6h33m, pause_job: nas}
  - {at: 6h34m, ping: {job: nas, signal: fail}}
  - {at: 6h40m, remove_job: nas}

expect:
  needs: 0
  jobs: {nas: {success: 1, failed: 2, missed: 2, overlapped: 1}}
  events:
    - reply: {to: RunJob, refusal: conflict, error: "*runs elsewhere, and only expects pings*"}
    - {ping_text: {}, from: 62m, before: 63m, times: 0}
    - run_shown: {status: success, trigger: ping, started_at: "2027-03-01T00:59:55Z", output: "Begun.\n100%\nFinished.", why: "A ping said that the work succeeded.\n*"}
    - run_shown: {failure: exit, output: "Disk full.\nfailed: it reported a failure: Disk full.", why: "A ping said that the work failed*"}
    - {run: {failure: late, summary: "it started on Mon 1 Mar 03:00 UTC and did not finish within 20m"}, from: 200m, before: 201m}
    - run_shown: {failure: late, started_at: "2027-03-01T03:00:00Z", output: "Begun again.\n*", why: "The job expects pings, and it started on*"}
    - run_shown: {state: skipped, summary: "it started, and the node was down when its end may have come"}
    - run_shown: {state: missed, missed: 2, missed_from: "2027-03-01T05:00:00Z", why: "The node was down or asleep when a ping was due*"}
    - job: {job: {schedule: "5 *"}, ping_started: null}
    - {attention: {closure: job_removed}, from: 6h40m}
