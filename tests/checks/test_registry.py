import importlib
import pkgutil

import pytest
from chat import ChatServer

from paperaudit import modules
from paperaudit.modules.checks.registry import all_checks
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.services.lm.models import Models
from paperaudit.modules.services.lm.role import Role

MODULES = [
    importlib.import_module(found.name) for found in pkgutil.walk_packages(modules.__path__, "paperaudit.modules.")
]
ROLES = {value.name: value for module in MODULES for value in vars(module).values() if isinstance(value, Role)}


def test_the_checks_declare_every_role_that_there_is():
    assert {"contest", *(name for check in all_checks().values() for name in check.roles)} == set(ROLES)


@pytest.mark.parametrize("name", sorted(ROLES))
def test_every_role_takes_a_valid_answer_from_a_server(tmp_path, name):
    role = ROLES[name]
    inputs = {field: [] if field == "images" else "text" for field in role.predict.signature.input_fields}
    with ChatServer() as server:
        answer = Models.open(ModelConfig(name="openai/x", api_base=server.url), tmp_path).ask(role, **inputs)
    assert isinstance(answer, role.answer)
    assert len(server.bodies) == 1
