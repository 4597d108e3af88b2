"""The three services with everything on: tokens, TLS, JSON logs, metrics and traces."""

import json
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
import httpx
import trustme
from google.protobuf.message import Message
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.services import Service, free_port
from whetstone import Client
from whetstone.credentials import bearer, channel_credentials
from whetstone.errors import from_rpc_error
from whetstone.v1.env_pb2_grpc import EnvServiceStub

TOKENS = {name: f"secret-of-{name}-0123456789" for name in ("ann", "bob", "capped", "boss")}
SERVICE_TOKEN = "secret-of-the-services-0123456789"


def tokens_file(tokens):
    extras = {"boss": "admin = true", "capped": "max_open_episodes = 3"}
    return "".join(
        f'[[tokens]]\nname = "{name}"\ntoken = "{token}"\n{extras.get(name, "")}\n'
        for name, token in tokens.items()
    )


def certificates(folder):
    """Settings for a certificate that is good for loopback."""
    authority, paths = trustme.CA(), {n: folder / n for n in ("tls_ca", "tls_cert", "tls_key")}
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(paths["tls_ca"])
    issued.cert_chain_pems[0].write_to_path(paths["tls_cert"])
    issued.private_key_pem.write_to_path(paths["tls_key"])
    return paths


@contextmanager
def collecting_spans():
    """Yields an OTLP endpoint, and the list of (service, span) that it fills."""
    spans = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            for batch in ExportTraceServiceRequest.FromString(body).resource_spans:
                labels = {item.key: item.value.string_value for item in batch.resource.attributes}
                for scope in batch.scope_spans:
                    spans.extend((labels["service.name"], span) for span in scope.spans)
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            """Quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", spans
        server.shutdown()


class Secured(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.tokens_file = folder / "tokens.toml"
        self.tokens_file.write_text(tokens_file(TOKENS))
        self.tls = certificates(folder)
        self.services = {}

    def start(self):
        self._collector, self.spans = self.enter_context(collecting_spans())
        sandbox = self._start("sandbox").address
        grader = self._start("grader", sandbox_address=sandbox).address
        self._start(
            "env",
            sandbox_address=sandbox,
            grader_address=grader,
            data=self.folder / "data",
            tokens_file=self.tokens_file,
        )
        for service in self.services.values():
            service.wait_until_serving()
        return self

    def _start(self, name, **settings):
        tracing = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": self._collector,
            "OTEL_BSP_SCHEDULE_DELAY": "200",
            "no_proxy": "127.0.0.1",
        }
        service = self.services[name] = Service(
            name,
            env=tracing,
            log=self.folder / f"{name}.log",
            service_token=SERVICE_TOKEN,
            plain_port=free_port(),
            metrics_port=free_port(),
            log_level="DEBUG",
            log_format="json",
            **self.tls,
            **settings,
        )
        self.callback(service.start().stop)
        return service

    def client(self, name):
        address = self.services["env"].address
        return self.enter_context(Client(address, token=TOKENS[name], tls=self.tls["tls_ca"]))

    def call(self, name, request):
        """Sends a request once, which the client would retry."""
        credentials = channel_credentials(self.tls["tls_ca"])
        with grpc.secure_channel(self.services["env"].address, credentials) as channel:
            rpc = getattr(EnvServiceStub(channel), request.DESCRIPTOR.name.removesuffix("Request"))
            try:
                reply = rpc(request, metadata=bearer(TOKENS[name]), timeout=120)
                return reply if isinstance(reply, Message) else list(reply)
            except grpc.RpcError as error:
                raise from_rpc_error(error) from None

    def log(self, name):
        lines = self.services[name].log.read_text().splitlines()
        return [json.loads(line) for line in lines if line.startswith("{")]


def probe(service, path):
    url = f"http://127.0.0.1:{service.env['WHETSTONE_METRICS_PORT']}{path}"
    return httpx.get(url, trust_env=False, timeout=60)


def metric(service, name, **labels):
    """The sum of the samples that have these labels."""
    return sum(
        sample.value
        for family in text_string_to_metric_families(probe(service, "/metrics").text)
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )
