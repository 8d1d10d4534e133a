game:
  game_name: monopoly_deal
  players: 2
  deck: standard
  max_turns: 4
  max_wild_moves: 6
  invalid_ends_turn: false
agent:
- label: test-double
  model_name: test-double
  provider: openai
  max_tokens: 2000
  price:
    input: 1.0
    output: 2.0
- label: bot
  player: bot
  evaluated: false
eval:
  num_matches: 2
  seed: 0
  on_invalid: random
  weave_prj_name: 'monopoly_deal, standard: test-double vs bot'
