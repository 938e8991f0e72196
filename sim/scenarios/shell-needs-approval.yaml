about: The model asks for three shell commands. One is approved, one declined, and one gets no answer; only the first runs.
lasts: 20m

config:
  shell: true

model:
  - answers:
      - {tool: shell, arguments: '{"command": "df -h"}'}
      - {text: There is room.}
      - {tool: shell, arguments: '{"command": "rm -r old"}'}
      - {text: I left it alone.}
      - {tool: shell, arguments: '{"command": "reboot"}'}
      - {text: Nothing was done.}

steps:
  - {at: 0m, say: Is the disk full?}
  - {at: 1m, approve: once}
  - {at: 2m, say: Tidy up.}
  - {at: 3m, approve: decline}
  - {at: 4m, say: Make it faster.}

expect:
  tools: {called: 3, ran: 1}
  master: {shows: [There is room., I left it alone.]}
