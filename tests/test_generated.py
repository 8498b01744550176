from hack.generate import ROOT, generated


def test_generated_files_are_current():
    files = generated()
    stale = [
        str(path.relative_to(ROOT))
        for path, text in files.items()
        if not path.exists() or path.read_text("utf-8") != text
    ]
    assert not stale, "run `make generate`"

    wholly_generated = ("crds", "charts/gputriage/crds", "deploy")
    found = {path for folder in wholly_generated for path in (ROOT / folder).rglob("*.yaml")}
    assert not found - files.keys(), "nothing generates these any more"
