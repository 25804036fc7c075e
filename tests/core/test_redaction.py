import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.core.redaction import masked

HEX = "3f9a1c7be04d5a6288c1f0e9b7d3a45c6e2f8b10"
MIXED = "Zq7Xk2Lm9Tb4Vw8Rn3Yc6Hd1Js5Pf0GaEu4Ki"


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ('password = "{}"', "correct horse"),
        ('connect(user="a", password="{}", port=1)', "!tide#42"),
        ('DB_PASS = "{}"', "lighthouse"),
        ('engine = create_engine("postgresql://lab:{}@db.test/tides")', "p@ss:word"),
        ("pip install -i https://{}@index.test/simple", MIXED),
        ('KEY  = "{}"', HEX),
        ("wandb.login(key='{}')", HEX),
        ("api_key: {}", "lighthouse-keeper"),
        ('{{"api_key": "{}"}}', "lighthouse-keeper"),
        ('os.environ["X_KEY"] = "{}"', "lighthouse"),
        ("os.environ.setdefault('HUB_TOKEN', '{}')", "lighthouse"),
        ('Sys.setenv(MAPS_KEY = "{}")', "lighthouse"),
        ("export SERVICE_TOKEN={}", "lighthouse"),
        ("mysql --password {} tides", "lighthouse"),
        ('token <- "{}"', MIXED),
        ('parser.add_argument("--hub-token", default="{}")', MIXED),
        ("curl -H 'Authorization: Bearer {}'", MIXED),
        ("GET https://maps.test/?q=1&key={}&z=2", MIXED),
        ("logged in with {}", "hf_" + MIXED),
        ("using {} now", "ghp_" + MIXED[:36]),
        ("id {}", "AKIA" + "J4X7Q2M9T5B8V3W6"),
        ("x" * 5_000 + ' password = "{}"', "lighthouse"),
    ],
)
def test_a_secret_is_starred_and_the_rest_stays(line, secret):
    assert masked(f"lr = 0.1\n{line.format(secret)}\n") == f"lr = 0.1\n{line.format('*' * len(secret))}\n"


@pytest.mark.parametrize(
    "line",
    [
        "learning_rate: 0.001",
        "seed = 1234567890123456789",
        f'commit = "{HEX}"',
        f"sha256: {HEX}{HEX[:24]}",
        'PAD_TOKEN = "<pad>"',
        'metric_key = "validation_accuracy"',
        "key = jax.random.PRNGKey(42)",
        "secret_size: 100",
        "max_new_token: 2048",
        "password: ${DB_PASSWORD}",
        "export ROOT_PWD=$(pwd)",
        "One forward pass: then the loss.",
        "git clone https://git@code.test/lab/tides",
        "model = Wav2Vec2ForSequenceClassification(key=weights)",
    ],
)
def test_settings_hashes_and_seeds_stay_readable(line):
    assert masked(line) == line


def test_code_that_fetches_a_secret_stays_readable():
    line = "client = Client(api_key=load_key(), password=args.password)"
    assert masked(line, bare_values=False) == line


def test_a_private_key_in_a_log_is_starred():
    head, tail = "-----BEGIN " + "PRIVATE KEY-----", "-----END PRIVATE KEY-----"
    assert masked(f"{head}\nabc\n{tail}") == f"{head}\n***\n{tail}"


@given(st.lists(st.sampled_from(["password", "key", " = ", ": ", '"', "\n", "://", "@", HEX, MIXED, "İ", "😀"])))
def test_only_stars_are_put_in_and_lines_keep_their_length(pieces):
    text = "".join(pieces)
    assert all(new == old or (new == "*" and old != "\n") for old, new in zip(text, masked(text), strict=True))
