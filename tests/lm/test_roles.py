import importlib
import pkgutil

import pytest
from chat import ChatServer

from paperaudit.modules import roles
from paperaudit.modules.config.model import ModelConfig
from paperaudit.modules.lm.models import Models
from paperaudit.modules.lm.role import Role

MODULES = [importlib.import_module(f"{roles.__name__}.{found.name}") for found in pkgutil.iter_modules(roles.__path__)]
ROLES = {value.name: value for module in MODULES for value in vars(module).values() if isinstance(value, Role)}


@pytest.mark.parametrize("name", sorted(ROLES))
def test_every_role_takes_a_valid_answer_from_a_server(tmp_path, name):
    role = ROLES[name]
    inputs = {field: [] if field == "images" else "text" for field in role.predict.signature.input_fields}
    with ChatServer() as server:
        answer = Models.open(ModelConfig(name="openai/x", api_base=server.url), tmp_path).ask(role, **inputs)
    assert isinstance(answer, role.answer)
    assert len(server.bodies) == 1
