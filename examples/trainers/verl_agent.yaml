# For actor_rollout_ref.rollout.agent.agent_loop_config_path. verl_data.py writes the rows.
- name: whetstone
  _target_: whetstone.adapters.verl.WhetstoneAgentLoop
  address: ${oc.env:WHETSTONE_ADDRESS,"127.0.0.1:50051"}
  run: verl
  max_text_chars: 4000
