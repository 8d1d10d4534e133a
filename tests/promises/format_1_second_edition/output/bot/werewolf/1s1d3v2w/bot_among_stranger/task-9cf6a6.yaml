format: 1
game:
  game_name: werewolf
  werewolves: 2
  seers: 1
  doctors: 1
  villagers: 3
  max_rounds: 10
  floor: turns
  speeches: 8
  open_votes: true
  first_night: quiet
  beliefs: votes
  speech_length: 800
  notes_length: 800
  names: []
  deal: []
  speakers: []
agent:
- label: bot
  player: bot
  evaluated: false
- label: stranger
  player: stranger
  evaluated: false
  seat:
  - others
eval:
  num_matches: 2
  seed: 1000
  on_invalid: random
  weave_prj_name: 'werewolf, 1s1d3v2w: bot among stranger'
