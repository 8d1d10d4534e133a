# DSGBench's names, and what each means here. Keys are in lower case. The types are in dialect.py.

opponent: gpt-4o-mini.yaml
seat_keys: [agent_power, agent_nick]
secret_keys: [pinecone_key, agent_embedding_api_key]
name_keys:
  - good_model_config
  - bad_model_config
  - game_exploiter_model
  - game_exploiter_powers
  - game_super_exploiter_powers

no_effect:
  One agent plays every game, and the LLM config decides the client.:
    [agent_name, agent_model, agent_model_opp, agent_mode_name, game_base_agent_model]
  The prompts are our own; `prompt` names a template of yours.:
    [agent_prompt, agent_prompt_opp]
  Rules are looked up in the server's own ruleset, with no vector database.:
    [pinecone_key, agent_embedding_model_name, agent_embedding_api_key, agent_embedding_api_url]
  Each power writes its own summaries, and pacts are checked against the orders given.:
    [game_summarizer_model, game_summarizer_model_config]
  Our scripted `exploiter` plays the super-exploiter powers, in place of that model and DSGBench's network.:
    [game_super_exploiter_model, rl_unit_threshold, rl_center_threshold]

environments:
  AgentVSComputerStarcraftEnv:
    game: starcraft2
    implies: {engine: sc2}
    simulator: engine=sim
    keys:
      players:
        to: enemy_race
        values:
          Protoss_VS_Protoss: protoss
          Protoss_VS_Terran: terran
          Protoss_VS_Zerg: zerg
          Protoss_VS_Random: random
      game_ai_build: {to: game_ai_build}
      asynch_mode: {to: asynch_mode}
    task_ending: agent_vs_${opponent}_${game_ai_build}_asy${asynch_mode}
    folder: ${model}_vs_${opponent}_${game_ai_build}_asy${asynch_mode}

  CivEnv:
    game: civ
    keys:
      game_map:
        to: map
        values:
          myagent_T1_WORLDSMALL: earth_small
          myagent_T1_FRANCE: france
          myagent_T1_BRITISHAISLES: british_isles
      game_turn: {to: max_turns}
    renumbered: {2: 3, 3: 2}
    task_ending: agent_run_${game_map}
    folder: ${model}_run_${game_map}

  StreetFight3Env:
    game: streetfight3
    implies: {engine: diambra}
    simulator: engine=sim
    keys:
      game_mode: {values: {agent_vs_agent: null}}
      asynch_mode: {to: asynch_mode}
    seats: [0, 1]
    task_ending: ${model}_vs_${opponent}_asy${asynch_mode}
    folder: ${model}_vs_${opponent}_asy${asynch_mode}

  WelfareDiplomacyEnv:
    game: welfare_diplomacy
    implies: {winter_press: true, summaries: true}
    keys:
      game_map: {values: {standard_welfare: null}}
      game_max_years: {to: max_years}
      game_early_stop_max_years: {to: stop_after_years, at_least: 0}
      game_max_message_rounds: {to: press_rounds, at_least: 0}
    evaluated_key: game_exploiter_powers
    scripted_keys: {game_super_exploiter_powers: exploiter}

  WereWolfEnv:
    game: werewolf
    implies: {floor: turns}
    evaluated_in_scene:
      1: [Seer, Doctor, Villager]
      2: [Werewolf]

  StrategoMultiAgentEnv:
    game: stratego
    implies: {max_quiet_plies: 2000}
    keys:
      game_mode: {values: {agent_vs_agent: null, agent_vs_human: null}}
      game_init: {to: scene, values: {random: random, fixed: fixed}}
    seats: [0, 1]
    human_opponent: {game_mode: agent_vs_human}
    task_ending: ${model}_vs_${opponent}_${game_init}
    folder: ${model}_vs_${opponent}_${game_init}
