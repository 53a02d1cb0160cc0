import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR/CORPUS")
    parser.add_argument("--org", required=True, help="the Hub organisation or user to publish as")
    parser.add_argument("--public", action="store_true", help="let anyone see the repository")
    parser.add_argument("--gated", action="store_true", help="approve each reader manually")
    parser.add_argument(
        "--main",
        action="store_true",
        help="make a variant, such as 1.0.0+seed7, what load_dataset returns by default",
    )
    parser.add_argument("--dry-run", action="store_true", help="list the changes and make none")


def run(options: argparse.Namespace) -> int:
    from veilbench.release.publish import publish
    from veilbench.release.repository import MAIN

    plan = publish(
        options.folder,
        options.org,
        public=options.public,
        gated=options.gated,
        to_main=options.main,
        dry_run=options.dry_run,
    )
    steps = [
        *["create the repository"] * plan.create,
        *["require manual approval of readers"] * plan.gate,
        *[f"create the branch {plan.create_branch}"] * bool(plan.create_branch),
        *(f"add {path}" for path in plan.add),
        *(
            f"replace {path}" + " (not ours; it stays in the history)" * (path in plan.foreign)
            for path in plan.replace
        ),
        *(f"delete {path}" for path in plan.delete),
        *[f"tag {plan.tag}"] * plan.create_tag,
        *["make the repository public, with its history"] * plan.make_public,
    ]
    audience = (
        "already public" if plan.already_public else "public" if options.public else "private"
    )
    subject = f"{plan.repository} {plan.tag} ({audience})"
    if not steps:
        print(f"{subject} is up to date; nothing to do.")
        return 0
    print(
        f"{'Dry run, nothing changed. To publish' if options.dry_run else 'Published'} {subject}:"
    )
    print(*(f"  {step}" for step in steps), sep="\n")
    if plan.branch != MAIN:
        print(f'This variant leaves main as it is. Load it with revision="{plan.tag}".')
    if not plan.create_tag:
        print(f"The rows are the same, so the tag {plan.tag} stays where it is.")
    return 0
