# The methods that `paperaudit evaluate --method NAME` compares. Each is a change to the configuration.
pipeline:
  checks: [code]

# Baselines
single_lm:
  checks: [baseline]
  code: {baseline: single_lm}
single_lm_hearing:
  checks: [baseline]
  code: {baseline: single_lm_hearing}
prompt_lm:
  checks: [baseline]
  code: {baseline: prompt_lm}
debate:
  checks: [baseline]
  code: {baseline: debate}
vanilla_ma:
  checks: [code]
  code: {rounds: 0, salience_filter: false}

# Ablations
no_negotiation:
  checks: [code]
  code: {rounds: 0}
no_salience:
  checks: [code]
  code: {salience_filter: false}
