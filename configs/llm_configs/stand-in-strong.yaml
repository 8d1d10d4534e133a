# A test double for trying things out: no model is called. It gets the real prompts, and a scripted player answers them.
model_name: stand-in
provider: llamacpp  # A local provider needs no key and costs nothing.
agent: agent_manager.agent.stand_in:StandIn
agent_args: {plays_like: bot-noise10}
