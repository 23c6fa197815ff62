"""Every patch to AllenNLP. Nothing here changes another library for other code."""

INSTALL = "pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1"


def require_allennlp() -> None:
    """Make AllenNLP importable, or say how to install it."""
    from importlib.util import find_spec

    from allennlp_mlcoref.compat import hook

    hook.install()
    for package in hook.PACKAGES:
        if find_spec(package) is None:
            raise ModuleNotFoundError(f"{package} is not installed. Run: {INSTALL}", name=package)


def exit_without_allennlp() -> None:
    try:
        require_allennlp()
    except ModuleNotFoundError as error:
        raise SystemExit(f"error: {error}") from None
