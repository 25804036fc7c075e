"""The Python packages that code needs, where that is beyond doubt.

An import's name may belong to a stranger on the package index, so only well-known ones are proposed.
"""

import re

_SAME_NAME = """
altair arviz astropy autograd bokeh botorch catboost click cloudpickle colorama corner cvxopt cvxpy
cycler Cython dask datasets deap dill docopt easydict einops emcee fire flax gensim geopandas gpytorch graphviz gym
gymnasium h5py hyperopt imageio ipywidgets jax jaxlib jinja2 joblib keras librosa lifelines lightgbm lightning loguru
lxml matplotlib mne more_itertools mpmath munch natsort networkx nibabel nltk numba numexpr numpy numpyro ogb omegaconf
openpyxl optax optuna pandas patsy pgmpy pingouin plotly plotnine polars prettytable psutil pulp pyarrow pydantic pydot
pymc pymc3 pytest pytorch_lightning pytz regex requests rich scipy seaborn shap shapely six sortedcontainers spacy
statsmodels sympy tables tabulate tensorboard tensorboardX tensorflow termcolor timm toml toolz torch torch_geometric
torchaudio torchmetrics torchvision tqdm transformers typer typing_extensions uncertainties wandb xarray xgboost xlrd
"""
BY_IMPORT = {name: name for name in _SAME_NAME.split()} | {
    "absl": "absl-py",
    "Bio": "biopython",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "hydra": "hydra-core",
    "imblearn": "imbalanced-learn",
    "ot": "POT",
    "PIL": "pillow",
    "pyro": "pyro-ppl",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "skopt": "scikit-optimize",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}
_BY_CALL = {
    r"read_excel|to_excel|ExcelFile|ExcelWriter": ("openpyxl", "xlrd"),
    r"read_html|read_xml": ("lxml",),
    r"(?:read|to)_(?:parquet|feather)": ("pyarrow",),
    r"(?:read|to)_hdf": ("tables",),
    r"to_latex": ("jinja2",),
    r"to_markdown": ("tabulate",),
}


def loaded_by_pandas(code: str) -> list[str]:
    """pandas imports these only when such a function is called, and does not install them."""
    return [name for call, names in _BY_CALL.items() if re.search(rf"\.(?:{call})\(", code) for name in names]
