def build_stages(requires):
    """Group build targets into stages that can each run in parallel.

    requires maps a target to the targets it needs. A name that appears only as
    a requirement is a target that needs nothing. Each target goes in the
    earliest stage that follows everything it needs, and each stage is sorted.
    Raise ValueError if the requirements form a cycle.
    """
    waiting = {target: set(needs) for target, needs in requires.items()}
    built = set()
    stages = []
    while waiting:
        stage = []
        for target in sorted(waiting):
            if waiting[target] <= built:
                stage.append(target)
        if not stage:
            raise ValueError("requirements form a cycle")
        for target in stage:
            del waiting[target]
        built = set(stage)
        stages.append(stage)
    return stages
