import json
import re

import pytest
from prometheus_client import REGISTRY
from prometheus_client.metrics import MetricWrapperBase

from service_base.telemetry import metrics
from tests.deploy.manifests import ROOT, read_yaml

MONITORING = ROOT / "deploy/monitoring"
ALERTS = read_yaml(MONITORING / "alerts.yml")[0]["groups"][0]["rules"]
PANELS = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
QUERIES = {
    **{alert["alert"]: alert["expr"] for alert in ALERTS},
    **{panel["title"]: panel["targets"][0]["expr"] for panel in PANELS},
}
SUFFIXES = {"counter": ["_total"], "gauge": [""], "histogram": ["_bucket", "_count", "_sum"]}
SCRAPE_LABELS = {"job", "instance", "service", "le"}


def labels_by_series():
    ours = {
        m._name: m._labelnames for m in vars(metrics).values() if isinstance(m, MetricWrapperBase)
    }
    return {"up": set()} | {
        family.name + suffix: set(ours.get(family.name, ()))
        for family in REGISTRY.collect()
        for suffix in SUFFIXES.get(family.type, ())
    }


def series_in(query):
    return re.findall(r"\b(?:whetstone_\w+|process_\w+|up)\b", query)


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_names_only_metrics_and_labels_that_the_code_has(name):
    query, known = QUERIES[name], labels_by_series()
    grouped = re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query)))
    labels = {*grouped, *re.findall(r'(\w+)(?:=~?|!=)"', query)}
    assert series_in(query)
    for series in series_in(query):
        assert labels <= known[series] | SCRAPE_LABELS


def test_the_dashboard_shows_every_metric():
    shown = " ".join(panel["targets"][0]["expr"] for panel in PANELS)
    names = [family.name for family in REGISTRY.collect() if family.name.startswith("whetstone_")]
    assert names and [name for name in names if name not in shown] == []


def test_the_guide_says_what_to_do_about_every_alert():
    guide = (ROOT / "docs/operations.md").read_text()
    assert set(re.findall(r"`(Whetstone\w+)`", guide)) == {alert["alert"] for alert in ALERTS}
