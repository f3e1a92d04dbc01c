import pytest
from playwright.sync_api import sync_playwright

from tests.studio.driver import PATIENCE_MILLISECONDS, Studio, running

SIZE = {"width": 1200, "height": 760}
QUIET = (
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --disable-gpu-compositing"
)


@pytest.fixture(scope="package")
def address(tmp_path_factory):
    with running(tmp_path_factory.mktemp("studio")) as address:
        yield address


@pytest.fixture(scope="package")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=QUIET.split()) as browser,
    ):
        yield browser


@pytest.fixture(scope="package")
def window(browser):
    """The tests share it and its first tab, as a new one costs seconds."""
    with browser.new_context(viewport=SIZE, reduced_motion="reduce") as window:
        window.set_default_timeout(PATIENCE_MILLISECONDS)
        window.new_page()
        yield window


@pytest.fixture
def context(window):
    """The window, with one blank tab. No script in it may fail."""
    failures = []

    def failed(failure):
        failures.append(failure.error)

    window.on("weberror", failed)
    yield window
    window.remove_listener("weberror", failed)
    first, *others = window.pages
    for page in others:
        page.close()
    first.unroute_all()
    first.goto("about:blank")
    first.set_viewport_size(SIZE)
    assert failures == []


@pytest.fixture
def asked(context):
    """The address of every request."""
    addresses = []

    def note(request):
        addresses.append(request.url)

    context.on("request", note)
    yield addresses
    context.remove_listener("request", note)


@pytest.fixture
def new_tab(context, address, asked):
    """Opens the studio, which may ask no other server for anything."""

    def opened(what="d6"):
        first = context.pages[0]
        page = first if first.url == "about:blank" else context.new_page()
        return Studio.opened(page, address, what)

    yield opened
    assert [url for url in asked if not url.startswith((address, "blob:", "data:"))] == []


@pytest.fixture
def studio(new_tab):
    return new_tab()
