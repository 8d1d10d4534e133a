# Werewolf, scene 2: the evaluated model plays both Werewolves.
game:
  game_name: werewolf
agent:
  - agent_model_config: gpt-6-luna.yaml
    seat: wolves
  - player: bot
    seat: village
    evaluated: false
eval:
  num_matches: 10
