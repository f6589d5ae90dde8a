"""What a user gets who installs without a clone."""

import re
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from fold_lab.course.lessons import lessons


def test_the_wheel_has_the_lessons_and_every_licence_that_the_credits_name(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parents[1]))
    (path,) = builder.build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(path) as wheel:
        assert {f"fold_lab/notebooks/{lesson.name}" for lesson in lessons()} < {*wheel.namelist()}
        credits = wheel.read("fold_lab/datasets/CREDITS.md").decode()
        names = re.findall(r"\((licences/.*?)\)", credits)
        texts = b"".join(wheel.read(f"fold_lab/datasets/{name}") for name in names).decode()
    assert "creativecommons.org/licenses/by/4.0" in credits
    for words in ("GNU GENERAL PUBLIC", "GNU LIBRARY GENERAL PUBLIC", "Redistribution and use"):
        assert words in texts
