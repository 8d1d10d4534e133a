game:
  game_name: werewolf
  werewolves: 2
  seers: 1
  doctors: 1
  villagers: 4
  max_rounds: 1
  floor: turns
  speeches: 1
  open_votes: false
  speech_length: 800
  notes_length: 800
  names: []
  deal: []
  speakers: []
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
  weave_prj_name: 'werewolf, standard: test-double vs bot'
