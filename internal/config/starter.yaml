# Pippa's settings. Every key is optional, and a saved change applies by itself.
# `pippa check` shows how this file is understood.

# owner: Sam
# timezone: Asia/Seoul

# A model, for chat and prompt jobs. `pippa serve --model ollama/NAME` does the same.
# models:
#   default:
#     api: ollama
#     name: qwen3:8b

# How long the output of a run that needed you is kept, once you have closed its item.
keep_failed_output: 90d

# A checked backup every night, of which the last seven are kept.
# backup: {dir: ~/pippa-backups}

jobs:
  # Quiet while all is well. A nearly full disk is one line in Master Chief,
  # however long it stays so, and clears itself once there is room again.
  - id: disk-space
    name: Disk space
    schedule: "MINUTE * * * *"  # hourly
    notify: chief
    command: |
      used=$(df -Pk . | sed -n '2s/.* \([0-9][0-9]*\)% .*/\1/p')
      if [ "$used" -lt 95 ]; then
        echo "The disk is $used% full."
      else
        echo "The disk is $used% full. Free some space." >&2
        exit 1
      fi
