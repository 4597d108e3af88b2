spec_version: 1
name: whetstone
version: 0.1.0
type: space
runtime: fastapi
port: 8000
validation:
  reward:
    # In the default mode a step pays the signed change in a score from 0 to 1.
    range: [-1.0, 1.0]
    oracle_tolerance: 0.0
    floor_margin: 0.5
  resources:
    cpu: 2.0
    memory_mb: 2048
    disk_mb: 4096
    episode_timeout_s: 900.0
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [swe]
