# Names under which one venue is cited, as patterns over lower-case words without punctuation.
# The short name itself always matches. A venue that is not listed is compared by its words and initials.
aaai: association for the advancement of artificial
acl: annual meeting of the association for computational ling
aistats: artif\w* intell\w* (and )?stat
chi: human factors in computing
cikm: information (and )?knowledge management
coling: international conference on computational ling
colt: conf\w* (on )?(computational )?learning theory
corl: conf\w* (on )?robot learn
cvpr: comput\w* vis\w* (and )?pattern recog
eacl: european chapter
eccv: eur\w* conf\w* (on )?comput\w* vis
ecml: pkdd|machine learning and knowledge discovery in databases
emnlp: empirical methods (in|on) natural
focs: foundations of computer science
icassp: acoust\w* speech (and )?signal
iccv: int\w* conf\w* (on )?comput\w* vis\w*\b(?! (and )?pattern)
icdm: int\w* conf\w* (on )?data mining
iclr: learn\w* represent
icml: int\w* conf\w* (on )?mach\w* learn\w*\b(?! and)
icra: conf\w* (on )?robot\w* (and )?autom
ijcai: joint conf\w* (on )?artif\w* intell
ijcv: int\w* j\w* (of )?comput\w* vis
interspeech: speech communication association
iros: intelligent robots and systems
jmlr: j\w* (of )?mach\w* learn\w* res
kdd: sigkdd|knowledge discovery (and )?data mining
miccai: medical image computing
naacl: north american chapter|nations of the americas chapter
neurips: nips|neural inf\w* proc\w* sys
pnas: proc\w* (of )?(the )?nat\w* acad\w* (of )?sci
sigir: research and development in information retrieval
stoc: symposium on (the )?theory of computing
tacl: trans\w* (of )?(the )?assoc\w* (for )?comput\w* ling
tmlr: trans\w* (on )?mach\w* learn\w* res
tpami: pami|pattern anal\w* (and )?mach\w* intell
uai: uncertainty in artif
wacv: applications of computer vision
www: world wide web|web conference
