"""Where a point is taught: under a heading of a lesson, in a section of ISL, or both."""

from typing import NamedTuple

LESSONS = {
    1: "imputation",
    2: "scaling",
    3: "ridge",
    4: "pca",
    5: "the_whole_loop",
    6: "when_labels_leak",
    7: "choosing_by_cross_validation",
    8: "time_and_policyholders",
    9: "how_big_is_it",
    10: "multi_omics",
    11: "bug_hunt",
}
OFF_THE_SYLLABUS = ("4.", "5.2", "12.3")  # of the sections that we cite


class Source(NamedTuple):
    """ISL is *An Introduction to Statistical Learning*, 2nd edition. No heading means the opening.

    >>> Source(7, "Choosing λ", "6.1.3").label
    'lesson 07 under “Choosing λ”, and ISL 6.1.3'
    """

    lesson: int | None = None
    heading: str = ""
    isl: str = ""

    @property
    def notebook(self) -> str:
        """The lesson's file name without its ending, or "" if no lesson teaches the point."""
        return f"{self.lesson:02}_{LESSONS[self.lesson]}" if self.lesson else ""

    @property
    def label(self) -> str:
        places = []
        if self.lesson:
            lesson = f"lesson {self.lesson:02}"
            under = f"{lesson} under “{self.heading}”"
            places.append(under if self.heading else f"the start of {lesson}")
        if self.isl:
            aside = " (off the syllabus)" if self.isl.startswith(OFF_THE_SYLLABUS) else ""
            places.append(f"ISL {self.isl}{aside}")
        return ", and ".join(places)
