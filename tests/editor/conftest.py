import pytest

from tests.editor.process import ServerProcess


@pytest.fixture
def start_server(repo):
    """Starts `dralint lsp` with the given arguments. Whatever happens, it must print nothing on standard error."""
    servers = []

    def start(*arguments):
        servers.append(ServerProcess(repo, arguments))
        return servers[-1]

    yield start
    assert [server.stop() for server in servers] == [""] * len(servers)


@pytest.fixture
def server(start_server):
    return start_server()
