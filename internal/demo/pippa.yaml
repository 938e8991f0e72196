owner: You
queues:
  herald: {dir: drafts}
coop: {tick: 1s, wakes_per_day: 1000}
jobs:
  - id: plants
    name: Water the plants
    schedule: "0 9 * * 6"
    remind: Water the plants.
    notify: chief
