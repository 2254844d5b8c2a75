import gzip
import json
import subprocess
import sys

from tests.document.documents import document, posting, ref, write
from tests.support.processes import ROOT, toolkiln


def test_generate_shows_what_the_reader_left_out(tmp_path):
    source = write(tmp_path / "a.json", document({"/a": {"get": {"responses": {"200": {"$ref": "#/gone"}}}}}))
    done = toolkiln("generate", source, "--out", tmp_path / "a_mcp")
    assert done.returncode == 0
    assert 'GET /a: a reply is left untyped: $ref "#/gone" points to nothing' in done.stderr


def test_the_folder_check_passes_a_sound_document_and_fails_a_broken_one(tmp_path):
    sound = posting({"type": "object", "required": ["code"], "properties": {"code": {"pattern": "^[A-Z]{3}$"}}})
    write(tmp_path / "sound.json.gz", gzip.compress(json.dumps(sound).encode()))
    write(tmp_path / "broken.json", posting(ref("Gone")))
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/check_documents.py", tmp_path], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "sound.json: 1 operations, 1 tools, 1 reached the upstream" in done.stdout
    assert "FAIL broken.json" in done.stdout and "1 passed, 1 failed" in done.stdout
