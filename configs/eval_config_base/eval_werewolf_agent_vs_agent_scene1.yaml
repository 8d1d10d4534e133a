# Werewolf, scene 1: the evaluated model plays the six seats of the village.
game:
  game_name: werewolf
agent:
  - agent_model_config: gpt-6-luna.yaml
    seat: village
  - player: bot
    seat: wolves
    evaluated: false
eval:
  num_matches: 10
