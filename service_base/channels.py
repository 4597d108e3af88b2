"""Connections from one service to another."""

from __future__ import annotations

import grpc

from whetstone import limits


def open_channel(address: str) -> grpc.aio.Channel:
    return grpc.aio.insecure_channel(
        address,
        options=[
            ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
            ("grpc.enable_http_proxy", 0),
            ("grpc.lb_policy_name", "round_robin"),
            # The default backs off to two minutes, long after a restarted service is ready.
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 1000),
        ],
    )
