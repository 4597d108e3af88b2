from collections import defaultdict


def affected_modules(imports, changed):
    """Return the sorted names of the modules to retest after a change.

    imports maps each module to the modules it imports; cycles are allowed.
    A module is affected if it is in changed or imports an affected module.
    Each name appears once.
    """
    importers = defaultdict(set)
    for module, dependencies in imports.items():
        for dependency in dependencies:
            importers[dependency].add(module)
    affected = set(changed)
    pending = list(affected)
    while pending:
        for module in importers[pending.pop()]:
            if module not in affected:
                affected.add(module)
                pending.append(module)
    return sorted(affected)
