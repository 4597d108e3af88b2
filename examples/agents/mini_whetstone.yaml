# mini -c mini.yaml -c examples/agents/mini_whetstone.yaml -c environment.task_id=TASK -m MODEL
run:
  task: >-
    There is no network. Keep scratch files in /tmp, which is not graded.
    Each command uses one step.
agent:
  agent_class: whetstone.adapters.mini_swe_agent.WhetstoneAgent
environment:
  environment_class: whetstone.adapters.mini_swe_agent.WhetstoneEnvironment
  address: 127.0.0.1:50051
  run: mini-swe-agent
  max_steps: 100
