game:
  game_name: dominion
  players: 2
  kingdom: random
  max_turns: 9
agent:
- label: test-double
  model_name: test-double
  provider: openai
- label: bigmoney
  player: bigmoney
eval:
  num_matches: 1
  seed: 0
  on_invalid: random
  weave_prj_name: 'dominion: test-double vs bigmoney'
