about: Schedules that are wrong, or could mean two things, are each refused with a form to use.
lasts: 1m

steps:
  - add_job: {id: none, schedule: "", command: c}
  - add_job: {id: often, schedule: "often", command: c}
  - add_job: {id: next-friday, schedule: "next friday at 9", command: c}
  - add_job: {id: no-time, schedule: "every monday", command: c}
  - add_job: {id: other-no-time, schedule: "every other monday", command: c}
  - add_job: {id: day-alone, schedule: "tomorrow", command: c}
  - add_job: {id: no-day, schedule: "every month at 9", command: c}
  - add_job: {id: no-weekday, schedule: "weekly at 9", command: c}
  - add_job: {id: other-day, schedule: "every other day", command: c}
  - add_job: {id: no-such-day, schedule: "every mon and funday at 9", command: c}
  - add_job: {id: no-days, schedule: "sometimes at 9", command: c}
  - add_job: {id: bare-hour, schedule: "every day at 5", command: c}
  - add_job: {id: bare-hour-once, schedule: "tomorrow at 3", command: c}
  - add_job: {id: midnight, schedule: "every friday at midnight", command: c}
  - add_job: {id: no-such-time, schedule: "every day at 25:00", command: c}
  - add_job: {id: teatime, schedule: "every day at teatime", command: c}
  - add_job: {id: two-minutes, schedule: "every day at 9:00 and 17:30", command: c}
  - add_job: {id: no-length, schedule: "every blue moon", command: c}
  - add_job: {id: in-no-length, schedule: "in a jiffy", command: c}
  - add_job: {id: too-often, schedule: "every 500ms", command: c}
  - add_job: {id: no-such-date, schedule: "at 2027-02-30T09:00", command: c}
  - add_job: {id: past, schedule: "at 2027-02-01T09:00", command: c}
  - add_job: {id: seconds, schedule: "0 0 9 * * *", command: c}
  - add_job: {id: three-fields, schedule: "0 9 *", command: c}
  - add_job: {id: bad-hour, schedule: "0 24 * * *", command: c}
  - add_job: {id: never, schedule: "0 0 30 2 *", command: c}
  - add_job: {id: long-step, schedule: "*/90 * * * *", command: c}
  - add_job: {id: no-zone, schedule: in 5m, timezone: Mars/Olympus, command: c}

expect:
  stored_jobs: 0
  events:
    - reply: {request: {job: {id: none}}, error: 'schedule: it is missing; write one like*'}
    - reply: {request: {job: {id: often}}, error: '*"often" is not a schedule; write one like*'}
    - reply: {request: {job: {id: next-friday}}, error: '*could be this week''s or the one after; write "friday at 9"*'}
    - reply: {request: {job: {id: no-time}}, error: '*does not say at what time; write "every monday at 9:00"'}
    - reply: {request: {job: {id: other-no-time}}, error: '*does not say at what time; write "every other monday at 9:00"'}
    - reply: {request: {job: {id: day-alone}}, error: '*write "tomorrow at 9:00"'}
    - reply: {request: {job: {id: no-day}}, error: '*does not say on which day; write "every month on the 1st*'}
    - reply: {request: {job: {id: no-weekday}}, error: '*does not say on which day; write "every monday at 9:00"*'}
    - reply: {request: {job: {id: other-day}}, error: '*or an interval such as "every 2 days"'}
    - reply: {request: {job: {id: no-such-day}}, error: '*"every mon and funday at 9" is not a schedule*'}
    - reply: {request: {job: {id: no-days}}, error: '*"sometimes at 9" is not a schedule*'}
    - reply: {request: {job: {id: bare-hour}}, error: '*could be morning or afternoon; write 5am or 5pm'}
    - reply: {request: {job: {id: bare-hour-once}}, error: '*write 3am or 3pm'}
    - reply: {request: {job: {id: midnight}}, error: '*could be the start of that day or its end*'}
    - reply: {request: {job: {id: no-such-time}}, error: '*"25:00" is not a time of day*'}
    - reply: {request: {job: {id: teatime}}, error: '*"teatime" is not a time of day*'}
    - reply: {request: {job: {id: two-minutes}}, error: '*share their minute*'}
    - reply: {request: {job: {id: no-length}}, error: '*"blue moon" is not a duration*'}
    - reply: {request: {job: {id: in-no-length}}, error: '*"a jiffy" is not a duration*'}
    - reply: {request: {job: {id: too-often}}, error: '*the shortest interval is 1s'}
    - reply: {request: {job: {id: no-such-date}}, error: '*is not a date and time*'}
    - reply: {request: {job: {id: past}}, error: '*2027-02-01 09:00:00 UTC is in the past; it is now 2027-03-01*'}
    - reply: {request: {job: {id: seconds}}, error: '*has six fields*'}
    - reply: {request: {job: {id: three-fields}}, error: '*is not a schedule; write one like*'}
    - reply: {request: {job: {id: bad-hour}}, error: '*"24" is not a valid hour; use 0 to 23*'}
    - reply: {request: {job: {id: never}}, error: '*never comes: none of its months has that day'}
    - reply: {request: {job: {id: long-step}}, error: '*longer step than the minute field has room for*"every 90m"'}
    - reply: {request: {job: {id: no-zone}}, error: 'timezone: "Mars/Olympus" is not a time zone*'}
