about: The owner writes schedules in every form that the manual gives, on a Monday morning, and reads each back with its next times.
start: 2027-03-01T08:10
lasts: 1m

config:
  jobs:
    - {id: nine, schedule: Every  Day at 9 A.M., command: c}
    - {id: weekdays, schedule: "every weekday at 8:30", command: c}
    - {id: two-days, schedule: "at 6pm every mon and thu", command: c}
    - {id: weekends, schedule: "weekends at 10:15 and 17:15", command: c}
    - {id: daily, schedule: daily, command: c}
    - {id: hourly, schedule: "@hourly", command: c}
    - {id: fortnight, schedule: every other friday at 9, command: c}
    - {id: first, schedule: first monday of the month at 10, command: c}
    - {id: last-day, schedule: "last day of the month at 23:00", command: c}
    - {id: last-friday, schedule: last friday of the month at noon, command: c}
    - {id: fifteenth, schedule: every month on the 15th at 12am, command: c}
    - {id: interval, schedule: every 1 hour and 30 minutes, command: c}
    - {id: weeks, schedule: every 2 weeks, command: c}
    - {id: office, schedule: "*/15 9-17 * * 1-5", command: c}
    - {id: uneven, schedule: "5,20,25,26,27 * * * *", command: c}
    - {id: either, schedule: "0 7 13 * 5", command: c}
    - {id: leap, schedule: "0 0 29 2 *", command: c}
    - {id: seoul, schedule: "0 9 * * *", timezone: " asia/seoul ", command: c}
    - {id: offset, schedule: "at 2027-03-02T09:00+09:00", command: c}
    - {id: after-change, schedule: "2027-03-14 09:00", timezone: america/new york, command: c}
    - {id: in-gap, schedule: "at 2027-03-14T02:30", timezone: America/New_York, command: c}
    - {id: shown-twice, schedule: "at 2027-11-07T01:30", timezone: America/New_York, command: c}
    - {id: too-far, schedule: "at 9999-12-31T23:00-05:00", command: c}
    - {id: hooked, hook: true, command: c}

steps:
  - add_job: {id: soon, schedule: in 20m, command: c}
  - add_job: {id: today, schedule: "at 10:30", command: c}
  - add_job: {id: passed, schedule: "at 7:00", command: c}
  - add_job: {id: tomorrow, schedule: "tomorrow 9:00", timezone: Asia/Seoul, command: c}
  - add_job: {id: friday, schedule: friday at noon, command: c}
  - add_job: {id: monday, schedule: monday at 7am, command: c}
  - add_job: {id: mondays, schedule: mondays at 7am, command: c}
  - {at: 10s, read_jobs: true}

expect:
  events:
    - job_shown: {id: nine, schedule: Every Day at 9 A.M., in_words: "every day at 09:00 (UTC)", next_run: "2027-03-01T09:00:00Z"}
    - job_shown: {id: weekdays, in_words: "every weekday at 08:30 (UTC)", next_run: "2027-03-01T08:30:00Z"}
    - job_shown: {id: two-days, in_words: "every Monday and Thursday at 18:00 (UTC)", upcoming: ["*03-01T18:00*", "*03-04T18:00*", "*03-08T18:00*"]}
    - job_shown: {id: weekends, in_words: "every Saturday and Sunday at 10:15 and 17:15 (UTC)", next_run: "2027-03-06T10:15:00Z"}
    - job_shown: {id: daily, in_words: "every day at 00:00 (UTC)"}
    - job_shown: {id: hourly, in_words: every hour on the hour (UTC)}
    - job_shown: {id: fortnight, in_words: "every other Friday at 09:00 (UTC)", upcoming: ["*03-05T09*", "*03-19T09*", "*04-02T09*"]}
    - job_shown: {id: first, in_words: "the first Monday of the month at 10:00 (UTC)", upcoming: ["*03-01T10*", "*04-05T10*"]}
    - job_shown: {id: last-day, in_words: "the last day of the month at 23:00 (UTC)", upcoming: ["*03-31T23*", "*04-30T23*"]}
    - job_shown: {id: last-friday, in_words: "the last Friday of the month at 12:00 (UTC)", next_run: "2027-03-26T12:00:00Z"}
    - job_shown: {id: fifteenth, in_words: "day 15 of the month at 00:00 (UTC)"}
    - job_shown: {id: interval, in_words: every 1 hour and 30 minutes (UTC), next_run: "2027-03-01T09:40:00Z"}
    - job_shown: {id: weeks, in_words: every 14 days (UTC)}
    - job_shown: {id: office, in_words: "every 15 minutes from 09:00 to 17:45, every weekday (UTC)"}
    - job_shown: {id: uneven, in_words: "at minute 5, 20 and 25 to 27 of every hour (UTC)"}
    - job_shown: {id: either, in_words: "day 13 of the month, and also every Friday, at 07:00 (UTC)"}
    - job_shown: {id: leap, in_words: "every 29 February at 00:00 (UTC)", upcoming: ["2028-*", "2032-*"]}
    - job_shown: {id: seoul, timezone: Asia/Seoul, next_run: "2027-03-02T09:00:00+09:00"}
    - job_shown: {id: offset, in_words: "once, on Tuesday 2 March 2027 at 00:00 (UTC)", upcoming: '["2027-03-02T00:00:00Z"]'}
    - job_shown: {id: after-change, timezone: America/New_York, next_run: "2027-03-14T09:00:00-04:00"}
    - job_shown: {id: in-gap, next_run: "2027-03-14T03:30:00-04:00"}
    - job_shown: {id: shown-twice, next_run: "2027-11-07T01:30:00-04:00"}
    - job_shown: {id: too-far, next_run: null}
    - job_shown: {id: hooked, in_words: on no schedule, next_run: null, upcoming: null}
    - job_shown: {id: soon, schedule: "at 2027-03-01T08:30:00Z"}
    - job_shown: {id: today, schedule: "at 2027-03-01T10:30:00Z"}
    - job_shown: {id: passed, schedule: "at 2027-03-02T07:00:00Z"}
    - job_shown: {id: tomorrow, schedule: "at 2027-03-02T09:00:00+09:00"}
    - job_shown: {id: friday, schedule: "at 2027-03-05T12:00:00Z"}
    - job_shown: {id: monday, schedule: "at 2027-03-08T07:00:00Z"}
    - job_shown: {id: mondays, in_words: "every Monday at 07:00 (UTC)"}
