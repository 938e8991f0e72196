# Scrapes one node. Make the key with:
#   pippa key create prometheus --role metrics > pippa.key
global:
  scrape_interval: 30s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: pippa
    authorization:
      credentials_file: pippa.key
    static_configs:
      - targets: ["127.0.0.1:7477"]
