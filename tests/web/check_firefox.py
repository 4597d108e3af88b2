"""The main views in Firefox, behind nginx with TLS, on two replicas that share PostgreSQL.

`make check-web-firefox` runs it. nginx sends each request to the next replica in turn.
"""

import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from selenium import webdriver
from selenium.common import (
    ElementClickInterceptedException,
    StaleElementReferenceException,
    TimeoutException,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.cluster.secured import TOKENS, certificates, tokens_file
from tests.env.playing import DEBUG, fix
from tests.support.postgres import Postgres
from tests.support.services import free_port
from tests.web.serving import Gateway
from whetstone import Client

PATIENCE = 25
RUN = "behind a proxy"

NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
  log_format replicas '$upstream_addr $uri';
  access_log requests.log replicas;
  upstream gateways {{ {servers} }}
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate {tls_cert};
    ssl_certificate_key {tls_key};
    client_max_body_size 32m;
    location / {{
      proxy_pass http://gateways;
      proxy_set_header Host $http_host;
      proxy_read_timeout 300s;
    }}
  }}
}}
"""


def program(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    assert path, f"this check needs {name} on PATH"
    return path


@contextmanager
def nginx(folder, gateways):
    port = free_port()
    servers = " ".join(f"server {gateway.address};" for gateway in gateways)
    settings = NGINX.format(servers=servers, port=port, **certificates(folder))
    (folder / "nginx.conf").write_text(settings)
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "errors.log"]
    with subprocess.Popen(command) as process:
        try:
            while process.poll() is None and not is_listening(port):
                time.sleep(0.1)
            assert process.poll() is None, (folder / "errors.log").read_text()
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def site(start_env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "tokens").write_text(tokens_file(TOKENS))
    access = {"tokens_file": folder / "tokens"}
    with ExitStack() as stack:
        database = stack.enter_context(Postgres()).new_database()
        envs = [stack.enter_context(start_env(database_url=database, **access)) for _ in range(2)]
        gateways = [stack.enter_context(Gateway(env.address, **access)) for env in envs]
        yield SimpleNamespace(
            url=stack.enter_context(nginx(folder, gateways)),
            trainer=stack.enter_context(Client(envs[1].address, token=TOKENS["ann"])),
            envs=envs,
            gateways=gateways,
            log=folder / "requests.log",
        )


class Page:
    """What a person does, each as soon as the page allows it."""

    def __init__(self, driver, url):
        self.driver, self._url = driver, url

    def until(self, condition, what):
        passing = (StaleElementReferenceException, ElementClickInterceptedException)
        wait = WebDriverWait(self.driver, PATIENCE, 0.1, passing)
        try:
            return wait.until(lambda _: condition())
        except TimeoutException:
            shown = self.driver.find_element(By.TAG_NAME, "body").text
            pytest.fail(f"waited in vain for {what}. The page shows:\n{shown}")

    def open(self, path):
        self.driver.get(self._url + path)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def field(self, label):
        return self.find(f"[aria-label='{label}']")

    def press(self, name):
        named = f"[normalize-space()='{name}' or @aria-label='{name}']"
        path = f"(//button|//a|//summary/h2){named}[not(@disabled)]"
        self.until(lambda: self.driver.find_element(By.XPATH, path).click() or True, name)

    def shows(self, text, selector="main"):
        self.until(lambda: text in self.find(selector).text, f"{text!r} in {selector}")

    def code(self):
        return self.find(".editor").shadow_root.find_element(By.CSS_SELECTOR, ".cm-content")

    def chord(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(
            Keys.CONTROL
        ).perform()

    def append(self, text):
        self.code().click()
        self.chord(Keys.END)
        ActionChains(self.driver).send_keys(text).perform()

    def play(self, task_id):
        self.open(f"/web/tasks?q={task_id}")
        self.press(task_id)
        self.shows("steps left")
        return re.search(r"/web/play/(\w+)", self.driver.current_url)[1]


@pytest.fixture(scope="module")
def firefox(site):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.accept_insecure_certs = True
    options.enable_bidi = True
    options.add_argument("-headless")
    # Firefox would otherwise call on its makers' services.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    service = webdriver.FirefoxService(program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1400, 900)
        page = Page(driver, site.url)
        page.errors = []
        driver.script.add_javascript_error_handler(page.errors.append)
        page.open("/web")
        page.field("Token").send_keys(TOKENS["ann"], Keys.ENTER)
        page.shows("Choose one to play it")
        yield page


@pytest.fixture
def page(firefox):
    firefox.errors.clear()
    yield firefox
    assert not firefox.errors


def test_a_workspace(page, site):
    episode_id = page.play("lint-cleanup")
    page.append("# typed in Firefox")
    page.field("Shell command").send_keys("ruff check --fix utils.py", Keys.ENTER)
    page.shows("utils.py changed after you began to edit it")
    page.driver.refresh()
    page.press("Keep both changes")
    page.press("Diff")
    page.shows("# typed in Firefox", ".diff")
    page.find(".diff .code span[style]")
    page.press("Save")
    page.shows("edit_files", "[role=log]")
    page.press("Finish and grade")
    page.shows("Final score")

    episode = site.trainer.resume(episode_id)
    assert episode.read_file("utils.py") == episode.read_file("utils.py", 1) + b"# typed in Firefox"
    page.shows(f"{episode.last.score:.2f}", ".figure")


def test_debugging_and_a_bug_hunt(page):
    page.play(DEBUG)
    page.append("# an attempt")
    page.chord(Keys.ENTER)
    page.shows("2 of 3 pass")

    page.play("bughunt/hard")
    page.press("Run H1")
    page.shows("Expected")
    page.press("Inspect, for one step")
    assert "def " in page.code().text
    page.press("Finish and grade")
    page.find("svg.graph .mask")


def test_a_review(page):
    page.play("review/bug_detection")
    page.press("Flag app/pages.py line 17")
    Select(page.field("Category")).select_by_value("sql_injection")
    page.field("Comment").send_keys("Formatted into the query")
    page.driver.refresh()
    page.field("Comment").send_keys(Keys.ENTER)
    page.shows("Formatted into the query", "[data-note=flag]")

    button = page.driver.find_element(By.XPATH, "//button[.='Request changes']")
    page.driver.execute_script(
        "window.presses = []; addEventListener('mouseup', e => presses.push(e.timeStamp), true)"
    )
    ActionChains(page.driver, duration=0).click(button).pause(0.25).click().perform()
    # WebDriver cannot set a click's time, and a busy machine stretches the pause.
    first, second = page.driver.execute_script("return presses")
    assert second - first < 600, "the machine is too busy to make a double click"
    page.shows("PR-102")
    page.press("Approve")
    page.shows("right verdict", ".pull")
    page.shows("wrong verdict")


def test_a_run_its_group_and_its_episodes(page, site):
    won, lost = site.trainer.reset_group(DEBUG, 2, run=RUN)
    won.step(fix(DEBUG))
    won.attach_transcript([{"role": "assistant", "content": "Round up \u202b the pages."}])
    lost.finish()

    page.open("/web/runs")
    page.press(RUN)
    page.shows("50%", "[aria-label='Pass rate']")
    page.find(".chart canvas")
    page.press("Groups")
    page.press(DEBUG)
    page.shows("+0.50", ".rollout")
    page.press("Changed program.py")
    page.find(".diff .added")
    page.press("compare with the first")
    page.shows("The actions first differ here")
    page.shows(r"Round up \u202b the pages.")

    page.open("/web/episodes")
    page.find("[data-main-input]").send_keys(won.id[-8:])
    page.until(lambda: len(page.driver.find_elements(By.CSS_SELECTOR, "[data-row]")) == 1, "a row")
    page.press(won.id[-8:])
    page.press("Files")
    assert "def paginate" in page.code().text
    page.press("Fork from step 0")
    page.shows(f"fork of {won.id[-8:]} at step 0")


def test_both_replicas_take_steps_and_one_is_enough(page, site):
    episode = site.trainer.resume(page.play("lint-cleanup"))

    def run(number):
        page.field("Shell command").send_keys(f"echo {number} >> notes", Keys.ENTER)
        page.shows(f"$ echo {number}", "[role=log]")

    def stepped_on():
        return set(re.findall(r"(\S+) /api/v1/Step", site.log.read_text()))

    for number in range(3):
        run(number)
    assert stepped_on() == {gateway.address for gateway in site.gateways}
    site.gateways[0].kill()
    site.envs[0].kill()
    for number in range(3, 5):
        run(number)
    assert episode.read_file("notes") == b"0\n1\n2\n3\n4\n"
