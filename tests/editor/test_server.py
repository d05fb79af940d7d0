"""The language server over stdio, driven by pytest-lsp's client."""

import asyncio
import json
import sys

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

from tests.support import objects as o

POD = o.dump(o.pod())
POD_WITH_WIDE_TEXT = POD.replace(
    "- name: gpu\n      resourceClaimTemplateName: one-gpu",
    "- {한글😀: , name: gpu, resourceClaimTemplateName: one-gpus}",
)


class Editor:
    """What a user does in an editor, as messages to the server."""

    def __init__(self, client, repo):
        self.client = client
        self.repo = repo
        self.texts = {}
        self.version = 0

    async def start(self, encoding="utf-16"):
        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[encoding]),
            text_document=types.TextDocumentClientCapabilities(
                hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown])
            ),
        )
        await self.client.initialize_session(types.InitializeParams(capabilities, root_uri=self.repo.path.as_uri()))

    def uri(self, name):
        return (self.repo.path / name).as_uri()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    async def settle(self):
        """The server answers in order, so its answer to a request follows everything that it publishes."""
        params = types.HoverParams(self.document("none.yaml"), types.Position(0, 0))
        await asyncio.wait_for(self.client.text_document_hover_async(params), timeout=60)

    async def type(self, name, text):
        self.version += 1
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [types.TextDocumentContentChangeWholeDocument(text)])
            )
        else:
            self.client.text_document_did_open(
                types.DidOpenTextDocumentParams(types.TextDocumentItem(self.uri(name), "yaml", self.version, text))
            )
        self.texts[name] = text
        await self.settle()
        return self.diagnostics(name)

    def diagnostics(self, name):
        return list(self.client.diagnostics[self.uri(name)])

    def codes(self, name):
        return [diagnostic.code for diagnostic in self.diagnostics(name)]

    def at(self, name, word):
        """The end of the last `word` in a file."""
        text = self.texts[name]
        *earlier_lines, last_line = text[: text.rindex(word) + len(word)].split("\n")
        return self.document(name), types.Position(len(earlier_lines), len(last_line))

    async def definition(self, document, position):
        (location,) = await self.client.text_document_definition_async(types.DefinitionParams(document, position))
        return location

    async def on_disk(self, name, change):
        self.client.workspace_did_change_watched_files(
            types.DidChangeWatchedFilesParams([types.FileEvent(self.uri(name), change)])
        )
        await self.settle()

    async def actions(self, name):
        params = types.CodeActionParams(
            self.document(name), self.diagnostics(name)[0].range, types.CodeActionContext([])
        )
        return await self.client.text_document_code_action_async(params)

    def applied(self, name, action):
        (edit,) = action.edit.changes[self.uri(name)]
        lines = self.texts[name].splitlines(keepends=True)
        assert edit.range.start.character == edit.range.end.character == 0
        return "".join([*lines[: edit.range.start.line], edit.new_text, *lines[edit.range.end.line :]])


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[sys.executable, "-m", "dralint", "lsp"]))
async def client(lsp_client: LanguageClient):
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(repo, client):
    repo.write({"gpu.yaml": [o.template(), o.device_class()], "app.yaml": POD}).commit()
    return Editor(client, repo)


@pytest.mark.parametrize(
    ("encoding", "codec", "unit"), [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)]
)
async def test_diagnostics_of_an_unsaved_buffer_equal_the_command_lines(editor, repo, encoding, codec, unit):
    await editor.start(encoding)
    (diagnostic,) = await editor.type("app.yaml", POD_WITH_WIDE_TEXT)
    finding = repo.write({"app.yaml": POD_WITH_WIDE_TEXT}).one("app.yaml")
    before = POD_WITH_WIDE_TEXT.splitlines()[finding["line"] - 1][: finding["column"] - 1]
    assert (diagnostic.code, diagnostic.message) == (finding["rule"], f"{finding['message']}\n{finding['help']}")
    assert diagnostic.range.start == types.Position(finding["line"] - 1, len(before.encode(codec)) // unit)
    assert diagnostic.related_information[0].location.uri == editor.uri("gpu.yaml")


async def test_editing_deleting_and_creating_a_claims_file_refreshes_its_users(editor, repo):
    await editor.start()
    assert await editor.type("app.yaml", POD) == []
    await editor.type("gpu.yaml", o.dump(o.claim("one-gpu")))
    assert editor.codes("app.yaml") == ["wrong-claim-kind"]
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.document("gpu.yaml")))
    await editor.settle()
    assert editor.codes("app.yaml") == []
    (repo.path / "gpu.yaml").unlink()
    await editor.on_disk("gpu.yaml", types.FileChangeType.Deleted)
    assert editor.codes("app.yaml") == ["claim-not-found"]
    repo.write({"new/t.yaml": o.template()})
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document("app.yaml")))
    await editor.settle()
    assert editor.codes("app.yaml") == []


async def test_the_configuration_and_its_policies_apply(editor, repo):
    await editor.start()
    await editor.type("app.yaml", POD)
    repo.write({".dralint.yaml": {"policies": [{"name": "ours", "claims": "shared"}]}})
    await editor.on_disk(".dralint.yaml", types.FileChangeType.Created)
    assert editor.codes("app.yaml") == ["ours"]
    repo.write({".dralint.yaml": "polices: []"})
    await editor.on_disk(".dralint.yaml", types.FileChangeType.Changed)
    assert "dralint cannot run" in editor.diagnostics("app.yaml")[0].message


async def test_quick_fix_suppression_and_hover(editor):
    await editor.start()
    await editor.type("app.yaml", POD_WITH_WIDE_TEXT)
    hover = await editor.client.text_document_hover_async(
        types.HoverParams(editor.document("app.yaml"), editor.diagnostics("app.yaml")[0].range.start)
    )
    assert hover.contents.value.startswith("# claim-not-found")
    fixed, suppressed = (editor.applied("app.yaml", action) for action in await editor.actions("app.yaml"))
    assert fixed == POD_WITH_WIDE_TEXT.replace("one-gpus", "one-gpu")
    assert await editor.type("app.yaml", suppressed) == []


async def test_definition_leads_from_container_to_pod_to_template_to_class(editor, repo):
    await editor.start()
    await editor.type("app.yaml", POD)
    await editor.type("gpu.yaml", repo.read("gpu.yaml"))

    pod_claim = await editor.definition(*editor.at("app.yaml", "gpu"))
    assert (pod_claim.uri, pod_claim.range.start.line) == (editor.uri("app.yaml"), 6)
    template = await editor.definition(editor.document("app.yaml"), pod_claim.range.start)
    assert (template.uri, template.range.start.line) == (editor.uri("gpu.yaml"), 3)
    device_class = await editor.definition(*editor.at("gpu.yaml", "deviceClassName: gpu"))
    assert (device_class.uri, device_class.range.start.line) == (editor.uri("gpu.yaml"), 15)


@pytest.mark.parametrize(
    ("text", "word", "offered"),
    [
        (POD.replace("one-gpu", "on"), "Name: on", "one-gpu"),
        (POD.removesuffix("gpu\n"), "- name: ", "gpu"),
        (POD.removesuffix("name: gpu\n") + "{name: g", "{name: g", "gpu"),
        (POD + "            request: \n", "request: ", "gpu"),
        (o.dump(o.claim()), "deviceClassName: g", "mig.nvidia.com"),
    ],
)
async def test_completion(editor, text, word, offered):
    await editor.start()
    await editor.type("app.yaml", text)
    items = await editor.client.text_document_completion_async(types.CompletionParams(*editor.at("app.yaml", word)))
    assert offered in [item.label for item in items]


async def test_half_typed_yaml_never_crashes_it(editor):
    await editor.start()
    text = o.dump(o.template("t", requests=[o.request(selector="device.driver == 'a'")]), o.pod(template="t"))
    for length in range(0, len(text), 3):
        await editor.type("app.yaml", text[:length])
        assert "internal-error" not in editor.codes("app.yaml")
    assert await editor.type("app.yaml", text) == []


async def test_a_json_file_has_all_features(editor):
    await editor.start()
    text = json.dumps(o.broken_pod("app"), indent=2) + "\n"
    assert [diagnostic.code for diagnostic in await editor.type("pod.json", text)] == ["undeclared-claim"]
    assert await editor.client.text_document_hover_async(types.HoverParams(*editor.at("pod.json", "gpus")))
    assert (await editor.definition(*editor.at("pod.json", "one-gpu"))).uri == editor.uri("gpu.yaml")
    (fix,) = await editor.actions("pod.json")
    assert editor.applied("pod.json", fix) == text.replace("gpus", "gpu")
