"""A grader service that leaves out the defences which a task names among a grader's options."""

from grader_service.defences import all_defences
from grader_service.main import main

OPTION = "disabled_defences"


def defences_for(task):
    named = (config.options.get(OPTION, ()) for config in task.scenario.graders.values())
    return all_defences(task).difference(*named)


if __name__ == "__main__":
    main(defences_for)
