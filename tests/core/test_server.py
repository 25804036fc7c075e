import stat

import pytest

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.server import announce, running_api, secret, sole_server

API = "http://127.0.0.1:1/api"


def test_the_secret_is_kept_and_only_its_owner_reads_it(fresh_home):
    assert secret() == secret()
    assert len(secret()) > 40
    assert stat.S_IMODE((fresh_home / "secret").stat().st_mode) == 0o600


def test_an_address_counts_only_while_its_server_lives():
    with sole_server():
        assert running_api() is None
        announce(API)
        assert running_api() == API
        with pytest.raises(InputError, match="already runs"), sole_server():
            pass
    announce(API)  # as a killed server leaves it
    assert running_api() is None
