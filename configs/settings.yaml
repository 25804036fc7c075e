# The vocabulary of the settings check. docs/settings.md explains each key and how to add to them.
settings:
  learning rate:
    paper: ['learning rates?', lr, 'step sizes?']
    code: [learning_rate, learn_rate]
    between: [1.0e-9, 100]
    weight: 0.55
    patterns: ['learning rate [^.;]{0,60}warm[- ]?(?:s |ed )?up [^.;]{0,30}\bto {value}']
  minimum learning rate:
    paper: ['(?:minimum|minimal|final|min\.?) (?:learning rate|lr)']
    code: [min_lr, lr_min, final_lr, end_lr, lr_end, eta_min]
    between: [0, 1]
  learning rate decay:
    paper: ['learning rate decay(?: factor| rate)?', lr decay]
    patterns: ['(?:learning rate|lr)\b[^.;]{0,70}(?:multipl|decay|divid|reduc|decreas|drop|anneal)\w* (?:it )?(?:by|with) (?:a )?(?:factor |rate )?(?:of )?{value}']
    code: [lr_decay, lr_decay_rate, lr_decay_factor, lr_gamma, lr_factor, scheduler_gamma, scheduler_factor]
    between: [0, 100]
  learning rate milestones:
    paper: [milestones]
    patterns:
      - '(?:learning rate|lr)\b[^.;]{0,90} (?:at|after) (?:the )?{value}(?:th)? epochs?'
      - '(?:learning rate|lr)\b[^.;]{0,90} (?:at|after) epochs? {value}'
    code: [milestones, schedule, lr_steps, lr_milestones, decay_epochs, lr_decay_epochs, lr_drop]
    implies: step decay
    whole: true
  batch size:
    paper: ['(?:mini )?batch sizes?', '(?:mini )?batch(?:es)? of(?: size)?', '^batch$']
    patterns: ['{value} (?:\w+ ){1,2}(?:per|in each|in a) (?:mini-?)?batch']
    code: [batch_size, batch, samples_per_gpu, ims_per_batch]
    between: [1, 10000000]
    whole: true
    per_device: true
    weight: 0.5
  epochs:
    paper:
      - '(?:number of|#|num\.?|no\.|max\.?|maximum|total) (?:training )?epochs?'
      - 'training epochs?'
      - '^epochs?$'
      - 'epochs(?= [=:])'
    units: ['(?:training )?epochs?']
    code: [epochs]
    between: [1, 1000000]
    whole: true
    weight: 0.5
  training steps:
    paper:
      - '(?:number of|#|total|max\.?|maximum) (?:training |gradient )?(?:iterations|updates)'
      - '(?:total|training|gradient) (?:steps|iterations)'
      - '^(?:• )?(?:steps|iterations)(?=$| ?[:=])'
    units:
      - '(?:training |gradient |optimi[sz]ation |update |time |environment |gradient descent )?(?:steps|iterations|updates)'
      - mini batches
    code: [steps, iterations, timesteps, updates]
    cue: 'train|optimi[sz]|gradient|updates|learn|chains|tun(?:e|ing)|\br[au]n\b|\b(?:steps|iterations) ?[:=]'
    between: [50, 1.0e+12]
    whole: true
  warm-up:
    paper: ['warm up(?: steps| epochs| iterations| ratio| proportion| period)?']
    units: ['(?:linear )?warm up(?: steps| epochs| iterations)?']
    patterns:
      - 'warm(?:ed|s|ing)?[- ]?up (?:[a-z]+ ){0,5}{value}(?: of)?(?: the)?(?: \w+)? (?:steps|epochs|iterations|updates)'
      - '{value}[- ](?:steps?|epochs?|iterations) (?:[a-z]+ ){0,3}warm[- ]?up'
    code: [warmup, warmup_steps, warmup_epochs, warmup_iters, warmup_ratio, warmup_proportion, warmup_updates]
    between: [0, 100000]
  weight decay:
    paper: [weight decay, '[lℓ] 2 (?:regulari[sz]ation|penalty|weight decay)']
    code: [weight_decay, l2_reg, l2_penalty, l2_regularization]
    between: [0, 10]
  momentum:
    paper: [momentum]
    code: [momentum]
    between: [0, 1]
  batch norm momentum:
    paper: ['(?:bn|batch norm\w*) momentum']
    patterns: ['(?:batch[- ]?norm|\bbn\b)[^.;,]{0,40}momentum(?: [a-z]+){0,3} {value}']
    code: [bn_momentum, batch_norm_momentum]
    between: [0, 1]
  beta1:
    paper: [β 1, beta 1]
    code: [beta1, beta_1, b1]
    between: [0, 1]
  beta2:
    paper: [β 2, beta 2]
    code: [beta2, beta_2, b2]
    between: [0.5, 1]
  dropout:
    paper: [drop out]
    code: [dropout, drop_rate, drop_prob, pdrop]
    opposite: [keep_prob, keep_rate, dropout_keep_prob]
    between: [0, 1]
  stochastic depth:
    paper: [stochastic depth, drop path]
    code: [drop_path, drop_path_rate, stochastic_depth]
    between: [0, 1]
  label smoothing:
    paper: ['label smooth(?:ing)?']
    code: [label_smoothing, smoothing]
    between: [0, 1]
  gradient clipping:
    paper: ['grad(?:ient|\.)? (?:norm )?clip(?:ping)?', 'max(?:imum|\.)? grad(?:ient)? norm', 'clip(?:ping)? norm']
    patterns: ['(?:clip\w* (?:the |all )?gradients?|gradients? (?:\w+ ){0,2}clipped) (?:[a-z]+ ){1,5}{value}']
    code: [grad_clip, clip_grad, clip_grad_norm, grad_norm, clip_norm, gradient_clip_val, grad_norm_clip]
  gradient accumulation:
    paper: ['(?:gradient )?accumulation(?: steps)?']
    units: ['(?:gradient )?accumulation steps']
    code: [grad_accum, grad_acc, accum_steps, gradient_accumulation_steps, accum_iter, accumulate_grad_batches]
    whole: true
  patience:
    paper: [patience]
    patterns:
      - 'early[- ]stopping (?:[a-z]+ ){1,6}{value}'
      - '(?:not|no) (?:improv|decreas|increas)\w* (?:[a-z]+ ){1,5}{value} (?:consecutive )?epochs'
    code: [patience, early_stopping, early_stopping_patience, early_stopping_rounds]
    between: [2, 100000]
    whole: true
  moving average decay:
    paper: ['ema (?:decay|momentum)']
    patterns: ['(?:moving average|\bema\b)[^.;]{0,50}(?:decay|momentum|rate)(?: [a-z]+){0,3}(?: \S+ =)? {value}']
    code: [ema_decay, ema_rate, ema_momentum, ema_beta]
    between: [0, 1]
  temperature:
    paper: [temperature]
    code: [temperature]
    between: [0.0001, 100]
  hidden size:
    paper:
      - 'hidden (?:layer |state )?(?:sizes?|dim(?:ension(?:s|ality)?)?\.?|width)'
      - '(?:number of )?hidden (?:units|neurons)'
      - '(?:size|dimension(?:ality)?|width) of (?:each |the |all )?hidden (?:layer|state)s?'
      - d model
      - model dimension
    units: ['hidden (?:units|nodes|neurons|dimensions?)', neurons, units]
    code: [hidden, hidden_size, hidden_dim, hidden_units, hidden_channels, hidden_layer_sizes, d_model, units]
    between: [4, 100000]
    whole: true
    varies: true
  feed-forward size:
    paper: [d ff, '(?:feed forward|ffn|intermediate) (?:hidden )?(?:size|dim(?:ension)?)']
    units: ['feed forward (?:dimensions?|units)']
    code: [d_ff, ffn_dim, ffn_embedding_dim, dim_feedforward, intermediate_size, ff_dim]
    between: [4, 1000000]
    whole: true
  embedding size:
    paper:
      - 'embedding (?:sizes?|dim(?:ension(?:s|ality)?)?\.?)'
      - '(?:dimension(?:ality)?|size) of (?:the )?(?:\w+ )?embeddings?'
    units: ['dimensional (?:\w+ )?embeddings?']
    code: [embedding_dim, embedding_size, n_embd, vector_size]
    between: [2, 100000]
    whole: true
    varies: true
  latent size:
    paper: ['latent (?:space )?(?:sizes?|dim(?:ension(?:s|ality)?)?\.?)']
    units: [dimensional latent, latent dimensions]
    code: [latent_dim, latent_size, z_dim, nz]
    between: [1, 100000]
    whole: true
  layers:
    paper: ['(?:number of|#|n|num\.?|no\.) (?:hidden |transformer )?layers', '^(?:• )?(?:hidden )?layers(?=$| ?[:=])']
    units: ['(?:hidden |transformer |convolution(?:al)? |conv |encoder |decoder |recurrent |lstm |gru )?layers?']
    code: [n_layers, n_hidden_layers]
    between: [1, 2000]
    whole: true
    varies: true
  attention heads:
    paper: ['(?:number of|#|n|num\.?|no\.) (?:attention )?heads', '^(?:• )?(?:attention )?heads(?=$| ?[:=])']
    units: ['(?:self )?(?:attention )?heads']
    code: [n_heads, attention_heads]
    between: [1, 256]
    whole: true
    varies: true
  sequence length:
    paper:
      - '(?:max(?:imum|\.)? )?(?:input )?(?:seq(?:uence|\.)?|context|sentence) len(?:gth|\.)?'
      - 'max(?:imum|\.)? (?:input |token )?length'
    patterns: ['truncat\w+ (?:[a-z]+ ){0,4}(?:to|at) (?:a maximum of )?{value} (?:word ?piece |sub-?word )?tokens']
    code: [seq_len, max_length, context_length, block_size]
    vague: [block]
    between: [4, 10000000]
    whole: true
  generation length:
    paper: ['max(?:imum|\.)? (?:generation|output|target|response) length', 'max(?:imum|\.)? (?:number of )?new tokens']
    units: [new tokens]
    patterns: ['(?:generat|decod)\w+ [^.;]{0,120}max(?:imum)? length of {value}']
    code: [max_new_tokens, gen_len, generation_length, target_length, output_length, response_length]
    between: [2, 1000000]
    whole: true
  image size:
    paper: ['(?:image|input|crop) (?:size|resolution)']
    patterns: ['(?:resized?|cropped|rescaled) (?:[a-z]+ ){0,3}to {value}', '{value}(?:[- ]pixels?)? (?:random |center |centre )?crops?']
    code: [image_size, crop_size, resolution]
    between: [16, 8192]
    whole: true
    varies: true
  beam size:
    paper: ['beam (?:size|width)', number of beams, 'beam search with(?: a)? (?:size|width)']
    units: [beams]
    code: [beam, beam_size, beam_width]
    whole: true
  adapter rank:
    paper: [lora rank, lora r, '^rank r$']
    code: [lora_r, lora_rank, lora_dim]
    whole: true
  discount factor:
    paper: ['discount(?: factor| rate)?']
    code: [discount, discount_factor, gamma]
    between: [0.5, 1]
  replay buffer size:
    paper: ['(?:replay )?(?:buffer|memory bank) (?:size|capacity)', 'replay (?:buffer|memory)(?: of size| size)?']
    code: [buffer_size, replay_size, buffer_capacity, replay_buffer_size]
    between: [100, 1.0e+10]
    whole: true
  repetitions:
    paper: ['number of (?:runs|trials|repetitions|replications|seeds|simulations)']
    units:
      - '(?:independent |different |random |repeated |separate |training |simulation |monte carlo ){0,2}(?:runs|trials|repetitions|replications|replicates|seeds|simulations)'
    patterns: ['repeat(?:ed)? (?:[a-z]+ ){0,3}{value} times']
    code: [n_runs, n_trials, n_repeats, repetitions, replications, n_replicates, n_seeds, n_simulations]
    vague: [trial, simulation]
    between: [2, 1000000]
    whole: true
    weight: 0.4
  folds:
    paper: [number of folds]
    units: ['folds?(?= cross| cv| strat)', folds]
    code: [n_folds, n_splits, k_folds, kfold, cv]
    between: [2, 100]
    whole: true
  test share:
    patterns:
      - '{value} (?:of (?:the )?\w+ )?(?:[a-z]+ ){0,4}(?:for|as) (?:the |a )?(?:test|validation|evaluation)'
      - '(?:test|testing|validation) (?:sets?|data|split) \({value}\)'
      - '{value} (?:train\w*[-/ ](?:\w+[-/ ]){1,3})?split'
    code: [test_size, test_split, test_ratio, test_fraction, val_split, val_ratio, val_size, val_fraction]
    opposite: [train_size, train_split, train_ratio, train_fraction]
    between: [0.01, 0.99]
  trees:
    paper: ['number of (?:base )?(?:trees|estimators)']
    units: ['(?:decision )?trees', '(?:base )?estimators']
    code: [n_estimators, n_trees, num_boost_round]
    between: [2, 1000000]
    whole: true
  neighbours:
    paper: ['number of (?:nearest )?neighbou?rs']
    units: ['nearest neighbou?rs']
    code: [n_neighbors, n_neighbours]
    whole: true
    varies: true
  adapter scale:
    paper: [lora α, lora alpha]
    code: [lora_alpha]
  length penalty:
    paper: [length penalty]
    code: [length_penalty, lenpen]
  top-p:
    paper: [top p]
    code: [top_p]
    between: [0.1, 1]
  vocabulary size:
    paper: ['vocab(?:ulary|\.)? size']
    code: [vocab_size]
    between: [10, 10000000]
    whole: true
    varies: true
  negative samples:
    paper: ['number of negative(?:s| samples)']
    units: ['negative (?:samples|examples)', negatives]
    code: [n_negatives, negative_samples]
    whole: true
  window size:
    paper: ['window (?:size|length)', context window]
    code: [window, window_size]
    whole: true
    varies: true
  patch size:
    paper: [patch size]
    code: [patch_size]
    whole: true
    varies: true
  masking ratio:
    paper: ['mask(?:ing)? (?:ratio|rate|probability)']
    patterns: ['mask\w* (?:out )?{value} of']
    code: [mask_ratio, mask_rate, mask_prob, mlm_probability]
    between: [0.01, 1]
  diffusion steps:
    paper: ['(?:number of )?diffusion (?:time )?steps']
    units: ['(?:diffusion|denoising) (?:time )?steps']
    code: [diffusion_steps, diffusion_timesteps]
    between: [2, 100000]
    whole: true
  noise level:
    paper: ['noise (?:level|scale|standard deviation|std)']
    patterns: ['noise (?:[a-z]+ ){1,3}(?:standard deviation|variance) (?:of )?(?:\S+ = )?{value}']
    code: [noise_std, noise_sd, noise_sigma, noise_level, noise_scale]
    varies: true
  tolerance:
    paper: [tolerance]
    code: [tolerance, rtol, atol]
    between: [1.0e-16, 0.1]
  evaluation interval:
    paper: ['(?:evaluation|validation) (?:interval|frequency)']
    patterns: ['(?:evaluat|validat)\w+ (?:[a-z]+ ){0,5}every {value}']
    code: [eval_freq, eval_every, eval_interval, eval_steps, val_freq, val_every, val_interval]
    between: [2, 1.0e+9]
    whole: true
  exploration steps:
    patterns: ['(?:random|explorat\w+) (?:policy|actions?) (?:[a-z]+ ){1,2}first {value}']
    code: [start_steps, start_timesteps, learning_starts, random_steps, seed_steps]
    whole: true
  exploration noise:
    paper: [exploration noise]
    patterns: ['explor\w+[^.;]{0,60}\bn ?{value}']
    code: [exploration_noise, action_noise]
  target update rate:
    paper: ['(?:soft |target )(?:network )?(?:update|smoothing) (?:rate|coefficient)']
    code: [target_update_rate, soft_tau, target_tau, tau]
    opposite: [polyak]
    between: [0, 1]
  GAE lambda:
    paper: ['gae(?: parameter| lambda| λ)?']
    code: [gae_lambda]
    between: [0.5, 1]
  entropy coefficient:
    paper: ['entropy (?:coef(?:ficient|f?\.)?|bonus|weight)']
    code: [ent_coef, entropy_coef, entropy_weight]
  tree depth:
    paper: ['max(?:imum|\.)? (?:tree )?depth', tree depth]
    code: [tree_depth, max_depth]
    whole: true
  resamples:
    paper: ['number of (?:bootstrap (?:samples|replicates)|permutations)']
    units: ['bootstrap(?:ped)? (?:re)?(?:samples|replicates|replications|iterations|draws)', bootstraps, resamples, '(?:random )?permutations']
    code: [n_boot, n_resamples, n_permutations, bootstrap_samples, bootstrap_iterations]
    between: [20, 1.0e+8]
    whole: true
  chains:
    paper: [number of chains]
    units: ['(?:independent |parallel |mcmc |markov ){0,2}chains']
    code: [n_chains]
    whole: true
  burn-in:
    paper: ['burn in(?: period)?']
    units: [burn in]
    code: [burn_in, burnin]
  optimiser:
    code: [optimizer, optimiser, optim, opt, optimizer_name, optimizer_type]
    cue: 'optimi[sz]|train|learning rate|\bus(?:e|ed|ing)\b'
    choices:
      Adam: [AdamOptimizer, FusedAdam, optimizer_adam]
      AdamW: [adamw_torch, adamw_hf, AdamWeightDecay, AdamWeightDecayOptimizer, decoupled weight decay]
      SGD: [stochastic gradient descent, GradientDescentOptimizer, MomentumOptimizer, optimizer_sgd]
      RMSprop: [RMSPropOptimizer, optimizer_rmsprop]
      Adagrad: [AdagradOptimizer]
      Adadelta: [AdadeltaOptimizer]
      Adamax: []
      Adafactor: []
      RAdam: []
      NAdam: []
      LAMB: [FusedLAMB]
      LARS: []
      L-BFGS: []
  schedule:
    code: [scheduler, lr_scheduler, lr_scheduler_type, lr_schedule, lr_policy, sched]
    cue: 'learning rate|\blr\b|schedul'
    choices:
      cosine decay: [cosine, cosine annealing, cosine schedule, cosine learning rate, CosineAnnealingLR, CosineAnnealingWarmRestarts, CosineLRScheduler, get_cosine_schedule_with_warmup, cosine_decay_schedule]
      step decay: [step schedule, milestones, multi step, StepLR, MultiStepLR, piecewise_constant]
      linear decay: [linear schedule, linear learning rate, linearly decayed, get_linear_schedule_with_warmup]
      exponential decay: [exponentially decayed, ExponentialLR]
      polynomial decay: [poly, PolynomialLR, get_polynomial_decay_schedule_with_warmup]
      one cycle: [OneCycleLR]
      reduce on plateau: [plateau, ReduceLROnPlateau]
  activation:
    code: [activation, act, nonlinearity, act_fn, hidden_act, activation_function]
    cue: 'activation|non-?linearit'
    varies: true
    choices:
      ReLU: [rectified linear]
      leaky ReLU: [lrelu]
      GELU: []
      ELU: []
      SELU: []
      PReLU: []
      SiLU: [swish]
      tanh: [hyperbolic tangent]
  initialiser:
    code: [initializer, weight_init, init_type, init_method, kernel_initializer]
    cue: 'initiali[sz]'
    choices:
      Xavier: [glorot, xavier_uniform, xavier_normal, glorot_uniform, glorot_normal, xavier_initializer]
      Kaiming: [he initialization, he initialisation, he_normal, he_uniform, kaiming_uniform, kaiming_normal]
      orthogonal: []
  pretrained model:
    code: [model_name, model_name_or_path, pretrained_model, backbone, arch, architecture]
    cue: 'pre-?trained|backbone|checkpoint'
    choices:
      BERT-base: [bert-base-uncased, bert-base-cased]
      BERT-large: [bert-large-uncased, bert-large-cased]
      RoBERTa-base: []
      RoBERTa-large: []
      T5-small: []
      T5-base: []
      T5-large: []
      BART-base: []
      BART-large: []
      ResNet-18: []
      ResNet-34: []
      ResNet-50: []
      ResNet-101: []
      ResNet-152: []
      VGG-16: []
      VGG-19: []

abbreviations:
  {lr: learning rate, wd: weight decay, bs: batch size, bsz: batch size, batchsize: batch size, minibatch: batch,
   lrate: learning rate, learningrate: learning rate, weightdecay: weight decay, sz: size, seq: sequence, len: length,
   maxlen: max length, seqlen: sequence length, dim: dimension, dimensionality: dimension, dimensional: dimension,
   iter: iteration, itr: iteration, niter: iteration, maxiter: iteration, nepoch: epoch, nlayer: layer, nhead: head,
   nhid: hidden, hid: hidden, nfold: fold, ntree: tree, emb: embedding, embed: embedding, temp: temperature,
   grad: gradient, accum: accumulation, prob: probability, img: image, val: validation, valid: validation,
   eval: evaluation, evaluate: evaluation, freq: interval, frequency: interval, every: interval,
   coef: coefficient, coeff: coefficient, thresh: threshold,
   thr: threshold, reg: regularization, regularisation: regularization, std: standard deviation, tol: tolerance,
   eps: epsilon, lam: lambda, lambd: lambda, lamda: lambda, lmbda: lambda, expl: exploration, obs: observation,
   rep: repetition, nrep: repetition, sim: simulation, nsim: simulation, boot: bootstrap, nboot: bootstrap,
   perm: permutation, nperm: permutation, frac: fraction, neg: negative, pos: positive, vocab: vocabulary,
   attn: attention, enc: encoder, dec: decoder, disc: discriminator, gen: generator, feat: feature, pop: population,
   traj: trajectory, ft: finetune,
   env: environment, mom: momentum, minimum: min, maximum: max}

# Words of a name that say nothing about which setting it is.
fillers: [n, num, nb, number, default, base, init, initial, total, max, train, training, device, gpu, global, value,
          param, parameter, hyperparameter, args, cfg, config, self, list, count, mini, adam, fixed, constant, starting, standard, sgd, p, probability]

# Words that make a name another quantity than the one stated: `eval_batch_size`, `save_steps`.
asides: [evaluation, validation, test, dev, inference, predict, log, logging, save, print, plot, checkpoint, ckpt, display,
         show, vis, report, debug, start, last, current, cur, best, resume, min, end, final, decay, warmup, every,
         interval, frequency, index, idx, ind, i, j, id, scale, factor, mult, multiplier, patience, offset, bn, norm, worker, dummy,
         after]

# Settings whose product turns a per-device batch into the total.
devices: [nproc_per_node, gpus, n_gpus, ngpu, devices, world_size, nodes, nnodes, num_processes]

# Words of names that multiply another setting, as `times` does the epochs of a repeated data set.
factors: [times, repeat, repetition, multiplier, mult, scale, accum, inner, cycle, round, restart, replica]

# What the positional arguments of library calls are. "_" is of no interest.
signatures:
  Adam: [_, lr]
  AdamW: [_, lr]
  SGD: [_, lr, momentum]
  RMSprop: [_, lr]
  AdamOptimizer: [lr]
  Dropout: [dropout]
  Dropout2d: [dropout]
  dropout: [_, dropout]
  DataLoader: [_, batch_size]
  Dense: [units]
  clip_grad_norm_: [_, grad_clip]
  clip_by_global_norm: [_, grad_clip]
  RandomResizedCrop: [crop_size]
  RandomCrop: [crop_size]
  CenterCrop: [crop_size]
  Resize: [image_size]
  KFold: [n_splits]
  StratifiedKFold: [n_splits]
  MultiStepLR: [_, milestones, lr_decay]
  StepLR: [_, lr_drop, lr_decay]
  ExponentialLR: [_, lr_decay]
  EarlyStopping: []
  Trainer: []
  TrainingArguments: []
  Seq2SeqTrainingArguments: []
  LoraConfig: []

# What a library uses when a call leaves the argument out.
library_defaults:
  Adam: {lr: 0.001, beta1: 0.9, beta2: 0.999, weight_decay: 0}
  AdamW: {lr: 0.001, beta1: 0.9, beta2: 0.999}
  AdamOptimizer: {lr: 0.001, beta1: 0.9, beta2: 0.999}
  SGD: {momentum: 0, weight_decay: 0}
  KFold: {n_splits: 5}
  StratifiedKFold: {n_splits: 5}
  train_test_split: {test_size: 0.25}
  RandomForestClassifier: {n_estimators: 100}
  RandomForestRegressor: {n_estimators: 100}
  XGBClassifier: {n_estimators: 100}
