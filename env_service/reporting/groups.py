"""Puts together the answers to ListGroups and GetGroup."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from env_service.rpc import options
from env_service.rpc.messages import episode_state
from env_service.store.analytics import Selection
from env_service.store.groups import Group, GroupStore
from service_base.calls import CALLER
from whetstone.errors import EpisodeNotFoundError
from whetstone.v1 import groups_pb2 as pb

_MOST = 2**31 - 1


async def list_groups(
    call: pb.ListGroupsRequest, kinds: Collection[str], store: GroupStore
) -> pb.ListGroupsResponse:
    selection = Selection(
        owner=CALLER.get().scope,
        run=options.name("run", call.run) if call.HasField("run") else None,
        kind=options.choice("kind", call.kind, kinds) or None,
    )
    only = options.choice("only", call.only, ("no_signal", "flag_ahead"))
    offset, size = _page(call)
    groups = await store.groups(selection, fewest=2)
    listed = sorted((group for group in groups if not only or getattr(group, only)), key=_rank)
    return pb.ListGroupsResponse(
        groups=map(_message, listed[offset : offset + size]),
        total=len(groups),
        no_signal=sum(group.no_signal for group in groups),
        flag_ahead=sum(group.flag_ahead for group in groups),
    )


async def get_group(call: pb.GetGroupRequest, store: GroupStore) -> pb.GetGroupResponse:
    selection = Selection(
        owner=CALLER.get().scope,
        run=options.name("run", call.run),
        task_id=options.name("task_id", call.task_id),
    )
    owner = await store.owner(selection, options.name("episode_id", call.episode_id))
    if owner is None and call.episode_id:
        raise EpisodeNotFoundError(f"this group has no episode {call.episode_id[:80]!r}")
    selection = selection if owner is None else replace(selection, owner=owner)
    rollouts = await store.rollouts(selection, *_page(call))
    if owner is None or not (found := await store.groups(selection, fewest=1)):
        return pb.GetGroupResponse()
    return pb.GetGroupResponse(
        group=_message(found[0]),
        rollouts=[
            pb.Rollout(
                state=episode_state(episode),
                advantage=episode.total_reward - found[0].mean,
                ahead_of=ahead_of or "",
            )
            for episode, ahead_of in rollouts
        ],
    )


def _page(call: pb.ListGroupsRequest | pb.GetGroupRequest) -> tuple[int, int]:
    return options.within("offset", call.offset, 0, _MOST), options.page_size(call.page_size)


def _rank(group: Group) -> tuple[bool, float, Group]:
    return not group.flag_ahead, group.lowest - group.highest, group


def _message(group: Group) -> pb.Group:
    return pb.Group(
        run=group.run,
        task_id=group.task_id,
        owner=group.owner,
        episode_id=group.episode_id,
        rollouts=group.rollouts,
        mean_reward=group.mean,
        lowest_reward=group.lowest,
        highest_reward=group.highest,
        no_signal=group.no_signal,
        flag_ahead=group.flag_ahead,
    )
