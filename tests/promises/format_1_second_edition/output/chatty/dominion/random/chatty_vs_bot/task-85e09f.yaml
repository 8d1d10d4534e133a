format: 1
game:
  game_name: dominion
  players: 2
  kingdom: random
  max_turns: 3
  fold_trivial: false
  goal: win
agent:
- label: chatty
  model_name: test-double
  provider: openai-responses
  price:
    input: 1.0
    output: 2.0
  conversation: true
  tools: true
- label: bot
  player: bot
eval:
  num_matches: 1
  seed: 0
  on_invalid: random
  weave_prj_name: 'dominion: chatty vs bot'
