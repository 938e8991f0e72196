owner: You
storm_lines: 3
queues:
  herald: {dir: drafts}
jobs:
  - id: plants
    name: Water the plants
    schedule: "0 9 * * 6"
    remind: Water the plants.
    notify: chief
coop:
  tick: 1s
  wakes_per_day: 1000
