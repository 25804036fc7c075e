# Salience anchors: the kinds of detail that the code claimer looks for first, by category.
# Copy this file and set `code.anchors` to suit another field.
algorithm:
  - a step that is added, skipped, reordered or repeated
  - a threshold, cap, schedule or heuristic that steers the procedure
  - an approximation or shortcut in place of an exact computation
  - a fallback or tie-break that decides ordinary cases
model:
  - a nonlinearity, normalisation, scaling, bias or clamp, above all on an output
  - an extra layer, branch, skip connection, mask or shared weight
  - how features are pooled or combined
  - initialisation, and parts that are frozen or pretrained
loss:
  - an extra term, penalty or weight, or a term that is switched on late
  - the norm, the reduction, and which elements count
  - where gradients are stopped, and how targets are formed or smoothed
evaluation:
  - test data that reaches training, tuning, normalisation or model selection
  - runs, examples or classes left out of a reported number
  - a metric, statistical test or average that departs from its usual definition
  - another procedure at test time, or unequal treatment of the baselines
data:
  - filtering, exclusion, truncation, imputation or subsampling
  - rescaling, transformation and augmentation of inputs, labels or rewards
  - how splits, negatives and prompts are built
training:
  - warm-up, decay, clipping, weight averaging, accumulation or early stopping
  - separate rates, optimisers or update frequencies for parts of the model
  - noise or regularisation that is injected
ignore:
  - logging, plotting, checkpoint files, devices, parallelism and argument parsing
  - a small constant that only prevents division by zero
  - a library's defaults, and options that no documented run switches on
  - demos, tests and dead code
