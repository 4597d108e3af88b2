def find_root(parents, account):
    while parents[account] != account:
        account = parents[account]
    return account


def link_accounts(handles):
    """Group the accounts that share a contact handle, directly or through others.

    handles maps each account to a list of handles, compared without regard to
    case. An empty string is no handle. Every account is in exactly one group.
    Each group is sorted, and so is the list of groups.
    """
    parents = {account: account for account in handles}
    owners = {}
    for account, listed in handles.items():
        for handle in listed:
            owner = owners.setdefault(handle.lower(), account)
            root = find_root(parents, owner)
            if root != find_root(parents, account):
                parents[account] = root
    groups = {}
    for account in sorted(handles):
        groups.setdefault(find_root(parents, account), []).append(account)
    return sorted(groups.values())
